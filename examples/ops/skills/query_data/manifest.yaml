name: query_data
version: 1.0.0
description: Fetches the raw rows of the orders table from the warehouse.
examples: [Export the raw rows from the warehouse, 从数据仓库导出明细]
input_schema:
  type: object
  required: [start_date, end_date]
  properties:
    start_date: {type: string, format: date, examples: ["2026-03-01"]}
    end_date: {type: string, format: date, examples: ["2026-03-31"]}
    region: {type: string, enum: [all, east, north, south], default: all}
output_schema:
  type: object
  required: [rows]
  properties:
    rows:
      type: array
      items:
        type: object
        required: [date, region, product, amount, phone]
        properties:
          date: {type: string, format: date}
          region: {type: string}
          product: {type: string}
          amount: {type: number, minimum: 0}
          phone: {type: string, sensitive: true}
validation_rules:
  business: ["output.rows.all(r, r.date >= input.start_date && r.date <= input.end_date && input.region in ['all', r.region])"]
resource_lock: [warehouse] # one query at a time, across tasks
auth: {scope: read_only}
executor:
  command: {go: ../../programs/opskills, args: [query, ../../data/orders.csv]}
