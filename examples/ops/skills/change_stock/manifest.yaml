name: change_stock
version: 1.0.0
description: Raises or lowers the stock of one article.
internal: true
input_schema:
  type: object
  required: [order_id, sku, by]
  properties:
    order_id: {type: string}
    sku: {type: string}
    by: {type: integer}
output_schema:
  type: object
  required: [movement_id]
  properties:
    movement_id: {type: string, minLength: 1}
side_effects: [changes stock]
auth: {scope: write}
runtime: {timeout_seconds: 10, retry_policy: no_auto_retry}
executor:
  http:
    url: "${vars.SHOP_URL}/stock/movements"
    headers: {Authorization: "Bearer ${secret.SHOP_TOKEN}"}
