name: void_refund
version: 1.0.0
description: Takes back a refund that has not been settled.
internal: true
input_schema:
  type: object
  required: [refund_id]
  properties:
    refund_id: {type: string}
output_schema:
  type: object
  required: [voided]
  properties:
    voided: {const: true}
side_effects: [voids a refund]
auth: {scope: write}
runtime: {timeout_seconds: 10, retry_policy: no_auto_retry}
executor:
  http:
    url: "${vars.SHOP_URL}/refunds/void"
    headers: {Authorization: "Bearer ${secret.SHOP_TOKEN}"}
