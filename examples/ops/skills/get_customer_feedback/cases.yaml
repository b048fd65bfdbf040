cases:
  - id: mixed-reviews
    input: {start_date: 2026-03-03, end_date: 2026-03-09}
    expect:
      output_exact: {rating: 3.75, complaints: [The parcel came late.]}

  - id: no-reviews
    input: {start_date: 2026-01-01, end_date: 2026-01-01}
    expect:
      output_exact: {rating: null, complaints: []}
