cases:
  - id: uses-the-passage
    input: {question: "How long do I have to return a kettle?", passages: [Returns are free for 30 days.]}
    expect:
      check: output.answer.contains('30')
