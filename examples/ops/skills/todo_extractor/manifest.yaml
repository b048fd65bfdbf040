name: todo_extractor
version: 1.0.0
description: Lists the to-dos in a text, each with its owner and due date.
examples: [Pull out the action items, 提取待办事项和负责人]
input_schema:
  type: object
  required: [content]
  properties:
    content: {type: string}
output_schema:
  type: object
  required: [todos]
  properties:
    todos:
      type: array
      items:
        type: object
        required: [task]
        properties:
          task: {type: string, minLength: 1}
          owner: {type: string, minLength: 1}
          due: {type: string, minLength: 1}
validation_rules:
  business: ["output.todos.all(t, input.content.contains(t.?owner.orValue('')))"] # no owner is made up
auth: {scope: read_only}
executor:
  command: {go: ../../programs/opskills, args: [todos]}
