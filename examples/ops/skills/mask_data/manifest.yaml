name: mask_data
version: 1.0.0
description: Masks the phone numbers in rows.
examples: [Hide the phone numbers in these rows, 给手机号脱敏]
input_schema:
  type: object
  required: [rows]
  properties:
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
          phone: {type: string, sensitive: true}
output_schema:
  type: object
  required: [rows]
  properties:
    rows:
      type: array
      items:
        type: object
        required: [date, region, product, amount, phone]
        properties:
          date: {type: string, format: date}
          region: {type: string}
          product: {type: string}
          amount: {type: number, minimum: 0}
          phone: {type: string, pattern: "^[*]{4}([0-9]{4})?$"}
validation_rules:
  business: ["output.rows.map(r, r.amount) == input.rows.map(r, r.amount)"]
auth: {scope: read_only}
executor:
  command: {go: ../../programs/opskills, args: [mask]}
