cases:
  - id: every-second-row
    input:
      size: 2
      rows:
        - {date: 2026-03-02, region: east, product: kettle, amount: 10, phone: "****0101"}
        - {date: 2026-03-02, region: east, product: kettle, amount: 20, phone: "****0101"}
        - {date: 2026-03-02, region: east, product: kettle, amount: 30, phone: "****0101"}
        - {date: 2026-03-02, region: east, product: kettle, amount: 40, phone: "****0101"}
    expect:
      output: {rows: [{amount: 10}, {amount: 30}]}
