workflow: process_meeting_notes
cases:
  - id: archived
    input: &notes |
      [09:00] Um, lunch was late.
      [09:02] The kettle launch needs more stock and a new box.
      [09:05] Purchasing will order kettle stock by Friday.
      [09:07] <b>TODO:</b> redraw the box
    expect:
      steps: [clean, summarize, extract, archive]
      output_exact:
        summary: The kettle launch needs more stock and a new box. Purchasing will order kettle stock by Friday.
        todos: [{owner: Purchasing, task: order kettle stock, due: Friday}, {task: redraw the box}]
        document_id: doc-1

  - id: the-archive-is-down
    input: *notes
    stubs:
      archive: {error: unreachable}
    expect:
      degraded: true
      attempts: {archive: 2}
      output: {document_id: null, todos: [{owner: Purchasing}, {task: redraw the box}]}
      check: size(notices) == 1

  - id: a-write-in-doubt-is-not-skipped
    input: *notes
    stubs:
      archive: {error: timeout}
    expect:
      state: HUMAN_APPROVAL
      failure: {step: archive}

  - id: too-short-once-cleaned
    input: "<div class='transcript'>[09:00] Um, uh, nothing to report today.</div>"
    expect:
      failure: {step: summarize, kind: invalid_input}
      attempts: {archive: 0}
