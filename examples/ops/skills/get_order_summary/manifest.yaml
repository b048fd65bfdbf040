name: get_order_summary
version: 1.2.0
description: Totals orders over a date range, with their count, revenue and average amount. Not for single orders.
examples: [How many orders came in yesterday?, 这个月有多少订单, 查询订单总数和平均金额]
input_schema:
  type: object
  required: [start_date, end_date]
  properties:
    start_date: {type: string, format: date, examples: ["2026-03-01"]}
    end_date: {type: string, format: date, examples: ["2026-03-31"]}
    channel: {type: string, enum: [all, app, web, mini_program], default: all}
output_schema:
  type: object
  required: [order_count, total_amount, avg_order_amount]
  properties:
    order_count: {type: integer, minimum: 0}
    total_amount: {type: number, minimum: 0}
    avg_order_amount: {type: number, minimum: 0}
validation_rules:
  business:
    - output.order_count == 0 || math.abs(output.avg_order_amount - output.total_amount / output.order_count) <= 0.01
    - output.order_count > 0 || output.avg_order_amount == 0
auth: {scope: read_only}
runtime: {timeout_seconds: 15, retry_policy: safe_retry, max_retries: 2}
executor:
  http:
    method: GET
    url: "${vars.SHOP_URL}/orders/summary"
    headers: {Authorization: "Bearer ${secret.SHOP_TOKEN}"}
