name: refund
description: Works out the refund for returned goods.
input_schema: {type: object, properties: {price: {type: number}}, required: [price]}
output_schema: {type: object, properties: {amount: {type: number}}, required: [amount]}
auth: {scope: read_only}
executor: {function: refund}
