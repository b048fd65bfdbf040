cases:
  - id: keeps-the-figures
    input: {start_date: 2026-03-09, end_date: 2026-03-09, channel: all, order_count: 128, total_amount: 25664}
    expect:
      check: output.text.replace(',', '').contains('25664')

  - id: loses-the-order-count
    input: {start_date: 2026-03-09, end_date: 2026-03-09, channel: all, order_count: 128, total_amount: 25664}
    stubs:
      write_sales_text: {data: {text: 昨天生意不错。}}
    expect:
      failure: {kind: rule_broken, class: model}
