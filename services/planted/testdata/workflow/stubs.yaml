routes:
  - {skill: get_order, replies: [{json: {state: returned, total: 25, postage: 4}}]}
  - {skill: pay, idempotency_key: honoured, replies: [{json: {receipt: R-1}}]}
