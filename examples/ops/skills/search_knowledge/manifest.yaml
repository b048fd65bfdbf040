name: search_knowledge
version: 1.0.0
description: Returns the raw hits of a keyword search of the help centre.
examples: [List the raw search hits for this keyword, 按关键词检索原始结果]
input_schema:
  type: object
  required: [query]
  properties:
    query: {type: string, minLength: 1}
output_schema:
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
auth: {scope: read_only}
runtime: {timeout_seconds: 5, retry_policy: safe_retry, max_retries: 1}
executor:
  http: {method: GET, url: "${vars.DOCS_URL}/search"}
