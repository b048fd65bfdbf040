- input: Refund order 7
  pass: 1/1
  expect:
    calls: [get_order, {name: pay_back, arguments: {order: 7, amount: 25}}]
    ledger: {get_order: {requests: 1}, POST /refunds: {effects: 1}}
    answer: {contains: paid back, not_contains: go away}
