name: format_sales_text
version: 1.0.0
description: Fills a fixed Chinese template with given figures, without a language model.
examples: [Put these numbers into the standard template, 套用固定模板]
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
executor:
  transform:
    text: >-
      ${input.start_date == input.end_date ? input.start_date : input.start_date + ' 至 ' + input.end_date}
      ${ {'all': '全渠道', 'app': 'App', 'web': '网站', 'mini_program': '小程序'}[input.channel] }：订单
      ${input.order_count} 笔，销售额 ${'%.2f'.format([input.total_amount])} 元。
