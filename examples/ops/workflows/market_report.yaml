name: market_report
version: 1.0.0
description: Builds a full market report on a product, covering our sales, customer feedback and competitors together.
examples: [Give me the whole market picture for kettles, 出一份市场综合报告]
input_schema:
  type: object
  required: [product, start_date, end_date]
  properties:
    product: {type: string}
    start_date: {type: string, format: date}
    end_date: {type: string, format: date}

steps:
  - id: gather
    timeout_seconds: 20
    join: {require: 1}
    parallel:
      - id: sales
        skill: get_order_summary
        inputs: {start_date: "${input.start_date}", end_date: "${input.end_date}"}
        placeholder: {order_count: null}
      - id: feedback
        skill: get_customer_feedback
        inputs: {start_date: "${input.start_date}", end_date: "${input.end_date}"}
        placeholder: {rating: null}
      - id: competitors
        skill: get_competitor_prices
        inputs: {product: "${input.product}"}
        placeholder: {lowest_price: null}

  - id: assemble
    skill: assemble_market_report
    inputs:
      order_count: "${gather.output.data.order_count}"
      rating: "${gather.output.data.rating}"
      lowest_price: "${gather.output.data.lowest_price}"
      gaps: "${gather.output.gaps}"

output:
  lines: "${assemble.output.data.lines}"
  gaps: "${gather.output.gaps}"
