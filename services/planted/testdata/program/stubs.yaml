routes:
  - {method: GET, path: /returns, replies: [{json: {orders: [7, 8]}}]}
  - {method: POST, path: /refunds, effect: true, idempotency_key: honoured, replies: [{json: {receipt: R-1}}]}
