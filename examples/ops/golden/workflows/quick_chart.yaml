workflow: quick_chart
cases:
  - id: by-region
    input: {start_date: 2026-03-02, end_date: 2026-03-08}
    expect:
      steps: [query, mask, chart]
      output:
        bars: [{label: east, total: 835.5}, {label: north, total: 785.5}, {label: south, total: 676}]

  - id: one-region-by-product
    input: {start_date: 2026-03-02, end_date: 2026-03-08, region: east, group_by: product}
    expect:
      output:
        bars: [{label: kettle, total: 597}, {label: teapot, total: 89.5}, {label: toaster, total: 149}]
