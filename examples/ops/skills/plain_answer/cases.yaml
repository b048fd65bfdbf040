cases:
  - id: points-to-support
    input: {question: "How long do I have to return a kettle?"}
    expect:
      check: output.answer.lowerAscii().contains('support')
