workflow: daily_sales_broadcast
now: 2026-03-10
cases:
  - id: ordinary-day
    input: 播报昨天的销售
    expect:
      steps: [parse, fetch, check, write, push]
      output: {order_count: 128, message_id: sales-1}
      check:
        - steps.fetch.input.start_date == '2026-03-09'
        - steps.push.input.text == output.text

  - id: unclear-request-asks-the-user
    input: 播报一下销售
    expect:
      state: HUMAN_APPROVAL
      failure: {step: parse, kind: rule_broken}

  - id: the-user-supplies-the-dates
    input: 播报一下销售
    approvals:
      parse: {answer: approve, data: {start_date: 2026-03-09, end_date: 2026-03-09, channel: app}}
    expect:
      output: {order_count: 60}

  - id: shop-recovers-on-the-last-retry
    input: 播报昨天的销售
    stubs:
      fetch:
        - {error: timeout}
        - {error: rate_limited, retry_after: 60}
        - {data: {order_count: 128, total_amount: 25664, avg_order_amount: 200.5}}
    expect:
      attempts: {fetch: 3, push: 1}

  - id: shop-stays-down
    input: 播报昨天的销售
    stubs:
      fetch: {error: unreachable}
    expect:
      state: FAILED
      failure: {step: fetch, kind: unreachable}
      attempts: {fetch: 3, push: 0}

  - id: expired-token-is-not-retried
    input: 播报昨天的销售
    stubs:
      fetch: {error: credentials_refused}
    expect:
      state: FAILED
      failure: {step: fetch, kind: credentials_refused}
      attempts: {fetch: 1}

  - id: zero-orders-alerts-and-fails
    input: 播报 2026-01-01 的销售
    expect:
      state: FAILED
      failure: {kind: rule_broken, contains: anomaly}
      steps: [parse, fetch, check, alert]
      check: steps.alert.input.text.contains('no_orders')

  - id: bad-text-falls-back-to-the-template
    input: 播报昨天的销售
    stubs:
      write: {data: {text: Sales were fine.}}
    expect:
      degraded: true
      steps: [parse, fetch, check, write, write_fallback, push]
      output: {text: 2026-03-09 全渠道：订单 128 笔，销售额 25664.00 元。}

  - id: lost-push-goes-to-a-person
    input: 播报昨天的销售
    stubs:
      push: {error: timeout}
    expect:
      state: HUMAN_APPROVAL
      failure: {step: push, kind: timeout}
      attempts: {push: 1}

  - id: a-person-has-it-sent-again
    input: 播报昨天的销售
    stubs:
      push: [{error: timeout}, {data: {message_id: sales-2}}]
    approvals: {push: retry}
    expect:
      attempts: {push: 2}
      output: {message_id: sales-2}
