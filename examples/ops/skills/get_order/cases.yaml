cases:
  - {id: found, input: {order_id: "1001"}, expect: {output: {total: 84}}}
