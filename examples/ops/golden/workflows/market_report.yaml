workflow: market_report
cases:
  - id: all-three-answer
    input: &week {product: kettle, start_date: 2026-03-03, end_date: 2026-03-09}
    expect:
      steps: [sales, feedback, competitors, assemble]
      output_exact:
        lines: ["Orders: 128", "Rating: 3.75", "Lowest competitor price: 179"]
        gaps: []

  - id: competitors-time-out
    input: *week
    stubs:
      competitors: {error: timeout}
    expect:
      degraded: true
      output_exact:
        lines: ["Orders: 128", "Rating: 3.75", "Lowest competitor price: not available", "Missing: competitors"]
        gaps: [competitors]

  - id: the-shop-is-down
    input: *week
    stubs:
      sales: {error: unreachable}
      feedback: {error: unreachable}
    expect:
      degraded: true
      output: {gaps: [sales, feedback]}
      check: "'Lowest competitor price: 179' in output.lines"

  - id: nothing-answers
    input: *week
    stubs:
      sales: {error: timeout}
      feedback: {error: timeout}
      competitors: {error: server_error}
    expect:
      state: FAILED
      failure: {step: gather, kind: join_failed}
