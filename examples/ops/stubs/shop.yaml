routes:
  - skill: get_order_summary
    replies:
      - match: {end_date: "2026-01-01"}
        json: {order_count: 0, total_amount: 0, avg_order_amount: 0}
      - match: {channel: app}
        json: {order_count: 60, total_amount: 10000, avg_order_amount: 166.67}
      - json: {order_count: 128, total_amount: 25664, avg_order_amount: 200.5}

  - skill: get_customer_feedback
    replies:
      - match: {end_date: "2026-01-01"}
        json: {reviews: []}
      - json:
          reviews:
            - {stars: 5, text: Boils quickly.}
            - {stars: 4, text: Good value.}
            - {stars: 4, text: 外观好看。}
            - {stars: 2, text: The parcel came late.}

  - skill: get_order
    replies:
      - match: {order_id: "1002"}
        json: {total: 900, items: [{sku: espresso-machine, quantity: 1}, {sku: grinder, quantity: 1}]}
      - match: {order_id: "1003"}
        json: {total: 0, items: []}
      - json: {total: 84, items: [{sku: kettle, quantity: 1}, {sku: mug, quantity: 4}, {sku: filter, quantity: 2}]}

  # The shop ignores idempotency keys, so a write that is sent twice takes effect twice.
  - {skill: change_stock, replies: [{json: {movement_id: move-1}}]}
  - {skill: pay_refund, replies: [{json: {refund_id: refund-1}}]}
  - {skill: void_refund, replies: [{json: {voided: true}}]}
  - {skill: close_return, replies: [{json: {closed: true}}]}
