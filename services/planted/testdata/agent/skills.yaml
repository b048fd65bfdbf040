skills:
  - {name: get_order, description: Finds an order., input_schema: {type: object, properties: {order: {type: integer}}}}
