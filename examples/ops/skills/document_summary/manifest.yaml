name: document_summary
version: 1.1.0
description: Summarises a document by quoting its most central sentences.
examples: [Give me the gist of this document, 给这篇文档写个摘要]
input_schema:
  type: object
  required: [content]
  properties:
    content: {type: string, minLength: 50}
    max_length: {type: integer, minimum: 10, default: 2000}
output_schema:
  type: object
  required: [summary]
  properties:
    summary: {type: string, minLength: 1}
validation_rules:
  business: ["size(output.summary) <= input.max_length", "size(output.summary) <= size(input.content)"]
auth: {scope: read_only}
executor:
  command: {go: ../../programs/opskills, args: [summary]}
