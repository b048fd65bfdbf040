cases:
  - {id: paid, input: {order_id: "1001", amount: 84}, expect: {output: {refund_id: refund-1}}}
