# `skilldrill drill` runs these beside the drills that it generates. Each says how one mishap must end.
now: 2026-03-10
cases:
  - id: shop-throttles-then-answers
    workflow: daily_sales_broadcast
    input: 播报昨天的销售
    faults: {fetch: "rate_limit:first=2"}
    expect:
      output: {order_count: 128}
    ledger:
      fetch: {requests: 3}
      push: {effects: 1}

  - id: lost-push-is-not-sent-twice
    workflow: daily_sales_broadcast
    input: 播报昨天的销售
    faults: {push: lost_reply}
    approvals:
      push: {answer: happened, data: {message_id: seen-in-the-group}}
    expect:
      output: {message_id: seen-in-the-group}
    ledger:
      push: {requests: 1, effects: 1}

  - id: a-plausible-average-is-refused
    workflow: daily_sales_broadcast
    input: 播报昨天的销售
    faults:
      fetch: {kind: wrong_value, field: avg_order_amount, value: 250}
    expect:
      state: FAILED
      failure: {step: fetch, kind: rule_broken}
    ledger:
      push_group_message: {requests: 0}

  - id: two-sources-down
    workflow: market_report
    input: {product: kettle, start_date: 2026-03-03, end_date: 2026-03-09}
    faults:
      feedback: timeout:always
      competitors: server_error:always
    expect:
      degraded: true
      check: size(output.gaps) == 2

  - id: one-item-fails-and-the-others-are-undone
    workflow: refund_order
    input: {order_id: "1001"}
    faults: {"restock[1]": "expired_credentials:always"}
    expect:
      state: FAILED
    ledger:
      restock: {effects: 2}
      restock_undo: {effects: 2}
      pay: {requests: 0}
