name: get_stock
description: Counts what is in stock.
input_schema: {type: object, required: [item], properties: {item: {type: string}}}
output_schema:
  type: object
  required: [count]
  properties:
    note: {type: string}
    count: {type: integer, minimum: 0}
auth: {scope: read_only}
runtime: {retry_policy: safe_retry}
executor:
  http: {method: GET, url: "${vars.STORE_URL}/stock"}
