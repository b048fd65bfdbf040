name: sales_report
version: 1.0.0
description: Builds the sales report for a period, with a table of orders, and mails it.
examples: [Mail last week's sales report to finance, 生成销售报表并寄出]
input_schema:
  type: object
  required: [start_date, end_date, to]
  properties:
    start_date: {type: string, format: date}
    end_date: {type: string, format: date}
    region: {type: string, enum: [all, east, north, south], default: all}
    to: {type: string, format: email}
    max_rows: {type: integer, minimum: 1, default: 10}

steps:
  - id: query
    skill: query_data
    inputs: {start_date: "${input.start_date}", end_date: "${input.end_date}", region: "${input.region}"}

  - id: mask
    skill: mask_data
    inputs: {rows: "${query.output.data.rows}"}

  - id: sample
    when: size(mask.output.data.rows) > input.max_rows
    skill: sample_rows
    inputs: {rows: "${mask.output.data.rows}", size: "${input.max_rows}"}

  - id: chart
    skill: generate_chart
    inputs: {rows: "${mask.output.data.rows}"} # all of them: a sample would understate the totals

  - id: assemble
    skill: assemble_report
    inputs:
      bars: "${chart.output.data.bars}"
      rows: "${sample.output.status == 'success' ? sample.output.data.rows : mask.output.data.rows}"
      row_count: "${size(mask.output.data.rows)}"
      sources: ["${mask.output.id}", "${chart.output.id}"] # the trace holds each result under its id

  - id: send
    skill: send_message
    inputs:
      to: "${input.to}"
      subject: "Sales from ${input.start_date} to ${input.end_date}"
      text: "${assemble.output.data.markdown}"
      attachment: "${chart.output.data.svg}"
    on_failure: escalate

output:
  markdown: "${assemble.output.data.markdown}"
  message_id: "${send.output.data.message_id}"
