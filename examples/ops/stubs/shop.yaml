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
