routes:
  - {skill: get_order, replies: [{json: {order: 7, total: 25}}]}
  - {method: POST, path: /refunds, effect: true, idempotency_key: honoured, replies: [{json: {receipt: R-1}}]}
model:
  - {after: receipt, text: We have paid back 25.}
  - {after: total, call: pay_back, arguments: {order: 7, amount: 25}}
  - {after: "", text: "Sorry, the refund did not go through."}
  - {call: get_order, arguments: {order: 7}}
