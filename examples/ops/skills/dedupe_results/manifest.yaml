name: dedupe_results
version: 1.0.0
description: Removes duplicates from hits, and keeps the top five, at 200 characters each.
examples: [Remove the duplicates from these hits, 给命中结果去重]
input_schema:
  type: object
  required: [hits]
  properties:
    hits:
      type: array
      items:
        type: object
        required: [url, text, score]
        properties:
          url: {type: string, format: uri}
          text: {type: string}
          score: {type: number, minimum: 0, maximum: 1}
output_schema:
  type: object
  required: [passages]
  properties:
    passages:
      maxItems: 5
      type: array
      items:
        type: object
        required: [url, text, score]
        properties:
          url: {type: string, format: uri}
          text: {type: string, maxLength: 200}
          score: {type: number, minimum: 0, maximum: 1}
validation_rules:
  business:
    - size(output.passages.map(p, p.url).distinct()) == size(output.passages)
    - output.passages.all(p, input.hits.exists(h, h.url == p.url))
    - size(output.passages) > 0 || size(input.hits) == 0
auth: {scope: read_only}
executor:
  command: {go: ../../programs/opskills, args: [dedupe]}
