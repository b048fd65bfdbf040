- id: refund
  input: Refund order 7
  expect:
    calls: [get_order, {name: pay_back, arguments: {order: 7, amount: 25}}]
    answer: {contains: paid back}
