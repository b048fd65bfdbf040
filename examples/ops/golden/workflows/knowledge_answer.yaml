workflow: knowledge_answer
cases:
  - id: from-five-distinct-sources
    input: &question How long do I have to return a kettle?
    expect:
      steps: [search, dedupe, answer]
      output:
        notice: null
        sources:
          - https://help.example.com/returns
          - https://help.example.com/refunds
          - https://help.example.com/exchanges
          - https://help.example.com/warranty
          - https://help.example.com/packing
      check:
        - output.answer.contains('30')
        - size(steps.answer.input.passages[3]) == 200

  - id: search-is-down
    input: *question
    stubs:
      search: {error: server_error}
    expect:
      degraded: true
      steps: [search, plain]
      attempts: {search: 2}
      output: {sources: [], notice: "Search is down, so this answer has no sources."}

  - id: nothing-is-found
    input: Do you offer gift wrap?
    expect:
      steps: [search, plain]
      output: {sources: [], notice: "Nothing was found, so this answer has no sources."}
