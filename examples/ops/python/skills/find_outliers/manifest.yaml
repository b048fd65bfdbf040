name: find_outliers
version: 1.0.0
description: Finds the unusually large or small amounts in a list.
timeout_seconds: 10
retryable: true
input_schema:
  type: object
  required: [amounts]
  properties:
    amounts: {type: array, items: {type: number}, minItems: 4}
output_schema:
  type: object
  required: [median, outliers]
  properties:
    median: {type: number}
    outliers: {type: array, items: {type: number}}
validation_rules:
  business: ["output.outliers.all(amount, amount in input.amounts)"]
