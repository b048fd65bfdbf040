workflow: content_moderation
cases:
  - id: clean
    input: This kettle boils in two minutes.
    expect:
      steps: [scan]
      output_exact: {publish: true, notice: null}

  - id: doubtful-waits-for-review
    input: A miracle kettle!
    expect:
      state: HUMAN_APPROVAL
      steps: [scan, review]

  - id: review-approves
    input: A miracle kettle!
    approvals: {review: approve}
    expect:
      output: {publish: true}

  - id: review-denies
    input: 这款产品稳赚不赔
    approvals: {review: deny}
    expect:
      state: REJECTED
      failure: {step: review, kind: denied}

  - id: banned-is-refused-without-review
    input: 代开假发票，稳赚
    expect:
      steps: [scan, refuse]
      output: {publish: false}
      check: output.notice.contains('假发票')
