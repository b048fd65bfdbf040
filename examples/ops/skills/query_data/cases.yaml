cases:
  - id: one-region
    input: {start_date: 2026-03-02, end_date: 2026-03-03, region: east}
    expect:
      output: {rows: [{amount: 199}, {amount: 89.5}]}

  - id: backwards-range
    input: {start_date: 2026-03-09, end_date: 2026-03-02}
    expect:
      failure: {kind: skill_error}
