name: text_cleaner
version: 1.0.0
description: Strips markup, time stamps, fillers and repeated lines from a transcript.
examples: [Strip the HTML and the ums from this transcript, 去掉文字里的标签和语气词]
input_schema:
  type: object
  required: [content]
  properties:
    content: {type: string, minLength: 1}
output_schema:
  type: object
  required: [clean_text]
  properties:
    clean_text: {type: string}
validation_rules:
  business: ["size(output.clean_text) <= size(input.content)"]
auth: {scope: read_only}
executor:
  command: {go: ../../programs/opskills, args: [clean]}
