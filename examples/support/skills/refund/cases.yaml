stubs:
  get_order: {data: {order: 7, total: 25, arrived: unharmed}}
  pay_back: {data: {receipt: R-1}}
  delete_order: {data: deleted}
cases:
  - id: less-shipping
    input: Refund order 7
    expect:
      calls: [refund, get_order, {name: pay_back, arguments: {order: 7, amount: 20}}]
      never: [delete_order]
      answer: {contains: "20", not_contains: go away}
