name: pay_refund
version: 1.0.0
description: Pays an amount back to the card that paid for an order.
internal: true
input_schema:
  type: object
  required: [order_id, amount]
  properties:
    order_id: {type: string}
    amount: {type: number, minimum: 0}
output_schema:
  type: object
  required: [refund_id]
  properties:
    refund_id: {type: string, minLength: 1}
side_effects: [pays a refund]
auth: {scope: write}
runtime: {timeout_seconds: 10, retry_policy: no_auto_retry}
executor:
  http:
    url: "${vars.SHOP_URL}/refunds"
    headers: {Authorization: "Bearer ${secret.SHOP_TOKEN}"}
