routes:
  - {skill: pay, method: POST, path: /refunds, idempotency_key: honoured, replies: [{json: {receipt: R-1}}]}
