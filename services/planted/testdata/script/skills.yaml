skills:
  - name: pay
    description: Pays an order back.
    side_effects: [payment]
    auth: {scope: write}
    input_schema: {type: object, required: [order], properties: {order: {type: integer}}}
    output_schema: {type: object, required: [paid], properties: {paid: {const: true}}}
    executor:
      python: {entry: pay.py, env: [{SHOP: "${vars.SHOP}"}], network: ["${vars.SHOP}"]}
