name: sample_rows
version: 1.0.0
description: Takes an evenly spaced sample of masked rows.
examples: [Take a sample of these rows, 对这些行抽样]
requires: [mask_data]
input_schema:
  type: object
  required: [rows, size]
  properties:
    size: {type: integer, minimum: 1}
    rows: &rows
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
  required: [rows]
  properties:
    rows: *rows
validation_rules:
  business: ["size(output.rows) == math.least(input.size, size(input.rows))", "output.rows.all(r, r in input.rows)"]
auth: {scope: read_only}
executor:
  command: {go: ../../programs/opskills, args: [sample]}
