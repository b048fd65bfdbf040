name: generate_chart
version: 1.0.0
description: Draws an SVG bar chart of sales from masked rows.
examples: [Draw a bar chart from these rows, 把这些行画成柱状图]
requires: [mask_data]
input_schema:
  type: object
  required: [rows]
  properties:
    group_by: {type: string, enum: [date, region, product], default: region}
    rows:
      minItems: 1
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
  required: [bars, svg]
  properties:
    svg: {type: string, pattern: "(?s)^<svg .*</svg>$"}
    bars:
      type: array
      items:
        type: object
        required: [label, total]
        properties:
          label: {type: string}
          total: {type: number, minimum: 0}
validation_rules:
  business: ["math.abs(sum(output.bars.map(b, b.total)) - sum(input.rows.map(r, r.amount))) <= 0.01 * size(output.bars)"]
auth: {scope: read_only}
executor:
  command: {go: ../../programs/opskills, args: [chart]}
