name: answer_from_passages
version: 1.0.0
description: Words a reply from the passages that it is given, and from nothing else.
examples: [Reply using only these passages, 仅根据这些段落作答]
input_schema:
  type: object
  required: [question, passages]
  properties:
    question: {type: string, minLength: 1}
    passages: {type: array, minItems: 1, items: {type: string}}
output_schema:
  type: object
  required: [answer]
  properties:
    answer: {type: string, minLength: 1, maxLength: 2000}
executor:
  model:
    prompt: |
      Answer the question briefly, from these passages alone. Write numbers as digits.
      Passages: ${input.passages}
      Question: ${input.question}
