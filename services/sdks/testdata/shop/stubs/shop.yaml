routes:
  - {skill: get_order, replies: [{json: {order: 7, total: 25}}]}
  - {method: POST, path: /refunds, effect: true, replies: [{json: {receipt: R-1}}]}
