name: get_customer_feedback
version: 1.0.0
description: Gives the average customer rating and the complaints in reviews over a date range.
examples: [What are customers unhappy about?, Show recent complaints and reviews, 最近的用户评价和投诉]
input_schema:
  type: object
  required: [start_date, end_date]
  properties:
    start_date: {type: string, format: date, examples: ["2026-03-01"]}
    end_date: {type: string, format: date, examples: ["2026-03-31"]}
output_schema:
  type: object
  required: [rating, complaints]
  properties:
    rating: {type: [number, "null"], minimum: 1, maximum: 5}
    complaints: {type: array, items: {type: string}}
auth: {scope: read_only}
runtime: {timeout_seconds: 5, retry_policy: safe_retry, max_retries: 1}
executor:
  http:
    method: GET
    url: "${vars.SHOP_URL}/reviews"
    headers: {Authorization: "Bearer ${secret.SHOP_TOKEN}"}
    reply:
      rating: "${size(body.reviews) == 0 ? null : sum(body.reviews.map(r, r.stars)) / size(body.reviews)}"
      complaints: "${body.reviews.filter(r, r.stars <= 2).map(r, r.text)}"
