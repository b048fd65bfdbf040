cases:
  - {id: ordinary-day, input: {order_count: 3, total_amount: 90}, expect: {output: {anomaly: none}}}
  - {id: no-orders, input: {order_count: 0, total_amount: 0}, expect: {output: {anomaly: no_orders}}}
  - {id: no-revenue, input: {order_count: 3, total_amount: 0}, expect: {output: {anomaly: no_revenue}}}
