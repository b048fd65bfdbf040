name: check_sales_anomaly
version: 1.0.0
description: Judges whether figures that are already at hand look abnormal, such as zero orders or zero revenue.
examples: [Do these figures look suspicious?, 这组数据有没有异常]
input_schema:
  type: object
  required: [order_count, total_amount]
  properties:
    order_count: {type: integer}
    total_amount: {type: number}
output_schema:
  type: object
  required: [anomaly]
  properties:
    anomaly: {type: string, enum: [none, no_orders, no_revenue]}
executor:
  transform:
    anomaly: "${input.order_count == 0 ? 'no_orders' : input.total_amount == 0 ? 'no_revenue' : 'none'}"
