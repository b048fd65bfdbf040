name: assemble_report
version: 1.0.0
description: Lays out totals and masked rows as Markdown.
examples: [Lay these totals out as Markdown, 把合计排成 Markdown 表格]
requires: [mask_data]
input_schema:
  type: object
  required: [bars, rows, row_count, sources]
  properties:
    row_count: {type: integer, minimum: 0, description: Before any sampling.}
    sources: {type: array, items: {type: string}, description: The ids of the results that it is made from.}
    bars:
      type: array
      items:
        type: object
        required: [label, total]
        properties:
          label: {type: string}
          total: {type: number, minimum: 0}
    rows:
      type: array
      items:
        type: object
        required: [date, region, product, amount, phone]
        properties:
          date: {type: string, format: date, examples: ["2026-03-01"]}
          region: {type: string}
          product: {type: string}
          amount: {type: number, minimum: 0}
          phone: {type: string, pattern: "^[*]{4}([0-9]{4})?$", examples: ["****0100"]}
output_schema:
  type: object
  required: [markdown]
  properties:
    markdown: {type: string, minLength: 1}
executor:
  transform:
    markdown: |
      ${input.bars.map(b, '- ' + b.label + ': ' + string(b.total)).join('\n')}

      Showing ${size(input.rows)} of ${input.row_count} orders.

      | Date | Product | Amount | Phone |
      |---|---|---|---|
      ${input.rows.map(r, '| ' + [r.date, r.product, string(r.amount), r.phone].join(' | ') + ' |').join('\n')}

      Sources: ${input.sources.join(', ')}
