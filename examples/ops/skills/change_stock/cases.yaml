cases:
  - {id: raised, input: {order_id: "1001", sku: mug, by: 4}, expect: {output: {movement_id: move-1}}}
