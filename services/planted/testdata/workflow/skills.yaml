skills:
  - name: get_order
    description: Finds an order.
    auth: {scope: read_only}
    input_schema: {type: object, required: [order], properties: {order: {type: integer}}}
    output_schema:
      type: object
      required: [state, total, postage]
      properties:
        state: {enum: [delivered, returned, lost]}
        total: {type: number, minimum: 0}
        postage: {type: number, minimum: 0}
    executor: {http: {method: GET, url: "https://shop.example.com/orders/${input.order}"}}
  - name: pay
    description: Pays an amount back.
    side_effects: [payment]
    auth: {scope: write}
    runtime: {retry_policy: safe_retry}
    output_schema: {type: object, required: [receipt], properties: {receipt: {type: string, pattern: "^R-"}}}
    executor: {http: {url: "https://shop.example.com/refunds"}}
  - name: claim
    description: Claims a lost parcel from the carrier.
    side_effects: [claim]
    auth: {scope: write}
    runtime: {retry_policy: no_auto_retry}
    output_schema: {type: object, required: [filed], properties: {filed: {const: true}}}
    executor: {http: {url: "https://carrier.example.com/claims"}}
  - name: mail
    description: Mails the customer.
    side_effects: [email]
    auth: {scope: write}
    output_schema: {type: object, required: [sent], properties: {sent: {const: true}}}
    executor: {http: {url: "https://mail.example.com/send"}}
