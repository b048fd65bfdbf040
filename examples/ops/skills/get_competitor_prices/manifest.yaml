name: get_competitor_prices
version: 1.0.0
description: Finds the lowest price that competitors charge for a product.
examples: [Who sells kettles cheapest?, 竞品的最低价是多少]
input_schema:
  type: object
  required: [product]
  properties:
    product: {type: string, minLength: 1}
output_schema:
  type: object
  required: [lowest_price]
  properties:
    lowest_price: {type: [number, "null"], minimum: 0}
auth: {scope: read_only}
runtime: {timeout_seconds: 5, retry_policy: safe_retry, max_retries: 1}
executor:
  http:
    method: GET
    url: "${vars.MARKET_URL}/offers"
    reply:
      lowest_price: >-
        ${cel.bind(prices, body.offers.filter(o, o.in_stock).map(o, o.price),
          size(prices) == 0 ? null : math.least(prices))}
