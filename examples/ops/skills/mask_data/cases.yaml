cases:
  - id: last-four-digits
    input:
      rows: [{date: 2026-03-02, region: east, product: kettle, amount: 199, phone: "+1-202-555-0142"}]
    expect:
      output: {rows: [{amount: 199, phone: "****0142"}]}
