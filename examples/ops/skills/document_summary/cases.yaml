cases:
  - id: central-sentences
    input:
      content: &notes Lunch was late. The kettle launch moves to May. It rained. Kettle stock is low. The launch needs kettle stock.
    expect:
      output: {summary: The kettle launch moves to May. The launch needs kettle stock.}

  - id: within-max-length
    input: {content: *notes, max_length: 40}
    expect:
      output: {summary: The launch needs kettle stock.}

  - {id: too-short, input: {content: Lunch was late.}, expect: {failure: {kind: invalid_input}}}
