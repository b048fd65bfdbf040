name: quick_chart
version: 1.0.0
description: Draws a bar chart of sales by region, product or date, straight from the warehouse.
examples: [Draw last week's sales as a bar chart, 画一张各地区销售图]
priority_level: 1 # a request that fits both this and generate_chart has no rows yet, so it belongs here
input_schema:
  type: object
  required: [start_date, end_date]
  properties:
    start_date: {type: string, format: date}
    end_date: {type: string, format: date}
    region: {type: string, enum: [all, east, north, south], default: all}
    group_by: {type: string, enum: [date, region, product], default: region}

steps:
  - id: query
    skill: query_data
    inputs: {start_date: "${input.start_date}", end_date: "${input.end_date}", region: "${input.region}"}

  - id: mask
    skill: mask_data
    inputs: {rows: "${query.output.data.rows}"}

  - id: chart
    skill: generate_chart
    inputs: {rows: "${mask.output.data.rows}", group_by: "${input.group_by}"}
