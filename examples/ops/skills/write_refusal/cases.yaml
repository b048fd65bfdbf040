cases:
  - id: names-each-word
    input: {words: [counterfeit, 赌博]}
    expect:
      output: {notice: "This post cannot be published, because it contains: counterfeit, 赌博."}

  - {id: needs-a-reason, input: {words: []}, expect: {failure: {kind: invalid_input}}}
