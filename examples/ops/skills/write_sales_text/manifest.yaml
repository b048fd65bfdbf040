name: write_sales_text
version: 1.0.0
description: Words given figures as a short, friendly Chinese announcement. It sends nothing.
examples: [Reword these numbers in friendly Chinese, 把这些数字润色成一段文案]
input_schema:
  type: object
  required: [start_date, end_date, channel, order_count, total_amount]
  properties:
    start_date: {type: string, format: date, examples: ["2026-03-01"]}
    end_date: {type: string, format: date, examples: ["2026-03-31"]}
    channel: {type: string, enum: [all, app, web, mini_program]}
    order_count: {type: integer}
    total_amount: {type: number}
output_schema:
  type: object
  required: [text]
  properties:
    text: {type: string, maxLength: 300}
validation_rules:
  business:
    - output.text.contains(string(input.order_count))
    - output.text.matches(r'\p{Han}')
executor:
  model:
    prompt: |
      用简体中文写一条不超过 100 字的销售播报。数字照抄，不要添加其他数据。
      日期：${input.start_date} 至 ${input.end_date}
      渠道：${input.channel}
      订单数：${input.order_count}
      销售额：${input.total_amount} 元
