name: write_refusal
version: 1.0.0
description: Writes the notice that explains a refusal to an author, from the offending terms.
examples: [Draft a rejection notice for the author, 给作者写一条驳回说明]
input_schema:
  type: object
  required: [words]
  properties:
    words: {type: array, items: {type: string}, minItems: 1}
output_schema:
  type: object
  required: [notice]
  properties:
    notice: {type: string}
executor:
  transform:
    notice: "This post cannot be published, because it contains: ${input.words.join(', ')}."
