name: close_return
version: 1.0.0
description: Marks an order as returned and refunded.
internal: true
input_schema:
  type: object
  required: [order_id]
  properties:
    order_id: {type: string}
output_schema:
  type: object
  required: [closed]
  properties:
    closed: {const: true}
side_effects: [closes a return]
auth: {scope: write}
runtime: {timeout_seconds: 10, retry_policy: no_auto_retry}
executor:
  http:
    url: "${vars.SHOP_URL}/returns"
    headers: {Authorization: "Bearer ${secret.SHOP_TOKEN}"}
