name: plain_answer
version: 1.0.0
description: Words a cautious reply with no sources.
examples: [Reply without any sources, 不查资料直接作答]
input_schema:
  type: object
  required: [question]
  properties:
    question: {type: string, minLength: 1}
output_schema:
  type: object
  required: [answer]
  properties:
    answer: {type: string, minLength: 1, maxLength: 2000}
executor:
  model:
    prompt: |
      You have no sources on this shop's policies. Answer briefly in general terms, and suggest asking support.
      Question: ${input.question}
