cases:
  - {id: closed, input: {order_id: "1001"}, expect: {output: {closed: true}}}
