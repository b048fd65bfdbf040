cases:
  - id: says-how-much-is-shown
    input:
      bars: [{label: east, total: 30}]
      rows: [{date: 2026-03-02, region: east, product: kettle, amount: 10, phone: "****0101"}]
      row_count: 3
      sources: [mask.1.output]
    expect:
      output:
        markdown: |
          - east: 30

          Showing 1 of 3 orders.

          | Date | Product | Amount | Phone |
          |---|---|---|---|
          | 2026-03-02 | kettle | 10 | ****0101 |

          Sources: mask.1.output
