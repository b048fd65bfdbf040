name: refund
input_schema: {type: object, required: [order], properties: {order: {type: integer}}}
steps:
  - {id: find, skill: get_order, inputs: {order: "${input.order}"}}
  - id: goods
    skill: pay
    inputs: {order: "${input.order}", amount: "${find.output.data.total}"}
  - id: postage
    skill: pay
    inputs: {order: "${input.order}", amount: "${find.output.data.postage}"}
    on_failure: fail
  - id: claim
    when: find.output.data.state == 'lost'
    skill: claim
    inputs: {order: "${input.order}"}
  - {id: tell, skill: mail, inputs: {text: Your refund was paid.}}
