cases:
  - id: all-channels-by-default
    tags: [smoke]
    input: {start_date: 2026-03-09, end_date: 2026-03-09}
    expect:
      output_exact: {order_count: 128, total_amount: 25664, avg_order_amount: 200.5}

  - id: rounded-average
    input: {start_date: 2026-03-09, end_date: 2026-03-09, channel: app}
    expect:
      output: {avg_order_amount: 166.667}
      tolerance: 0.01

  - id: unknown-channel
    input: {start_date: 2026-03-09, end_date: 2026-03-09, channel: fax}
    expect:
      failure: {kind: invalid_input, contains: channel}

  - id: average-does-not-add-up
    input: {start_date: 2026-03-09, end_date: 2026-03-09}
    stubs:
      get_order_summary: {data: {order_count: 10, total_amount: 1000, avg_order_amount: 100.02}}
    expect:
      failure: {kind: rule_broken}

  - id: average-without-orders
    input: {start_date: 2026-03-09, end_date: 2026-03-09}
    stubs:
      get_order_summary: {data: {order_count: 0, total_amount: 0, avg_order_amount: 5}}
    expect:
      failure: {kind: rule_broken}
