# The router chooses from the text, and what it chose is then run.
plan: router
now: 2026-03-10
cases:
  - id: routed-broadcast
    input: Broadcast yesterday's app sales to the team
    expect:
      workflow: daily_sales_broadcast
      output: {order_count: 60}

  - id: routed-moderation
    input: "Moderate this post: cheap counterfeit watches"
    expect:
      workflow: content_moderation
      output: {publish: false}

  - id: nothing-fits
    input: Will it rain tomorrow?
    expect:
      state: REJECTED
      failure: {kind: no_skill}
