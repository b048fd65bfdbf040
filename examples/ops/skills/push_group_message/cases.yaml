cases:
  - id: delivered
    tags: [smoke]
    input: {group: sales, text: 今天下午三点开会。}
    expect:
      output: {message_id: sales-1}

  - id: refused-in-a-200-reply
    input: {group: sales, text: 请查收。, mention_phone: "+1-202-555-0100"}
    expect:
      failure: {kind: skill_error}
