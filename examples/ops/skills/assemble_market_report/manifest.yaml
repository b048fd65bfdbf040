name: assemble_market_report
version: 1.0.0
description: Lays out findings that were already gathered as lines of text, and names those that are missing.
examples: [Lay these findings out line by line, 把已有的结果排版]
input_schema:
  type: object
  required: [gaps]
  properties:
    order_count: {type: [integer, "null"]}
    rating: {type: [number, "null"]}
    lowest_price: {type: [number, "null"]}
    gaps: {type: array, items: {type: string}}
output_schema:
  type: object
  required: [lines]
  properties:
    lines: {type: array, items: {type: string}}
executor:
  transform:
    lines: >-
      ${[['Orders', input.?order_count.orValue(null)],
         ['Rating', input.?rating.orValue(null)],
         ['Lowest competitor price', input.?lowest_price.orValue(null)]]
        .map(row, row[0] + ': ' + (row[1] == null ? 'not available' : string(row[1])))
        + input.gaps.map(gap, 'Missing: ' + gap)}
