name: get_order
version: 1.0.0
description: Looks up the total and the items of one order.
internal: true
input_schema:
  type: object
  required: [order_id]
  properties:
    order_id: {type: string}
output_schema:
  type: object
  required: [total, items]
  properties:
    total: {type: number, minimum: 0}
    items:
      type: array
      items:
        type: object
        required: [sku, quantity]
        properties:
          sku: {type: string, minLength: 1}
          quantity: {type: integer, minimum: 1}
validation_rules:
  business:
    - size(output.items) > 0 || output.total == 0
auth: {scope: read_only}
runtime: {timeout_seconds: 10, retry_policy: safe_retry, max_retries: 2}
executor:
  http:
    method: GET
    url: "${vars.SHOP_URL}/orders"
    headers: {Authorization: "Bearer ${secret.SHOP_TOKEN}"}
