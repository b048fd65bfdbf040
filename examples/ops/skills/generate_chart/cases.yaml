cases:
  - id: totals-by-region
    input:
      rows:
        - {date: 2026-03-02, region: east, product: kettle, amount: 10, phone: "****0101"}
        - {date: 2026-03-02, region: north, product: kettle, amount: 5, phone: "****0101"}
        - {date: 2026-03-02, region: east, product: kettle, amount: 10, phone: "****0101"}
    expect:
      output: {bars: [{label: east, total: 20}, {label: north, total: 5}]}
      check: output.svg.contains('<rect width="100"')

  - id: unmasked-rows-are-refused
    input:
      rows: [{date: 2026-03-02, region: east, product: kettle, amount: 10, phone: "+1-202-555-0142"}]
    expect:
      failure: {kind: invalid_input}
