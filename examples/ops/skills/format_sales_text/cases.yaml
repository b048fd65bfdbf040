cases:
  - id: one-day
    input: {start_date: 2026-03-09, end_date: 2026-03-09, channel: web, order_count: 2, total_amount: 30.5}
    expect:
      output: {text: 2026-03-09 网站：订单 2 笔，销售额 30.50 元。}

  - id: several-days
    input: {start_date: 2026-03-03, end_date: 2026-03-09, channel: all, order_count: 7, total_amount: 700}
    expect:
      output: {text: 2026-03-03 至 2026-03-09 全渠道：订单 7 笔，销售额 700.00 元。}
