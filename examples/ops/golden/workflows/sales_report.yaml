workflow: sales_report
cases:
  - id: few-rows-are-all-shown
    input: &days {start_date: 2026-03-02, end_date: 2026-03-03, to: finance@example.com}
    expect:
      steps: [query, mask, chart, assemble, send]
      output: {message_id: mail-1}
      check:
        - output.markdown.contains('Showing 4 of 4 orders')
        - output.markdown.matches('/mask.1.output, .*/chart.1.output')
        - steps.send.input.text.contains('****0110') && !steps.send.input.text.contains('202-555')

  - id: many-rows-are-sampled-but-all-are-totalled
    input: {start_date: 2026-03-02, end_date: 2026-03-08, to: finance@example.com}
    expect:
      steps: [query, mask, sample, chart, assemble, send]
      check:
        - output.markdown.contains('Showing 10 of 12 orders')
        - "output.markdown.contains('east: 835.5')"

  - id: nothing-is-sent-if-masking-fails
    input: *days
    stubs:
      mask: {error: crashed}
    expect:
      failure: {step: mask}
      steps: [query, mask]

  - id: no-orders
    input: {start_date: 2026-01-01, end_date: 2026-01-01, to: finance@example.com}
    expect:
      failure: {step: chart, kind: invalid_input}
      attempts: {send: 0}

  - id: a-person-sends-it-again
    input: *days
    stubs:
      send: [{error: unreachable}, {data: {message_id: mail-2}}]
    approvals: {send: retry}
    expect:
      attempts: {query: 1, send: 2}
      output: {message_id: mail-2}
