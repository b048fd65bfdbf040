name: refund_order
version: 1.0.0
description: Refunds a returned order, and puts its items back in stock. Use when a customer wants their money back.
examples: [Refund this returned order, 给这个退货订单退款]
input_schema:
  type: object
  required: [order_id]
  properties:
    order_id: {type: string, examples: ["1001"]}

steps:
  - id: order
    skill: get_order
    inputs: {order_id: "${input.order_id}"}

  - id: empty
    when: size(order.output.data.items) == 0
    fail: The order has no items to take back

  - id: restock
    for_each: "${order.output.data.items}"
    skill: change_stock
    inputs: {order_id: "${input.order_id}", sku: "${item.sku}", by: "${item.quantity}"}
    undo:
      skill: change_stock
      inputs: {order_id: "${input.order_id}", sku: "${item.sku}", by: "${-item.quantity}"}

  - id: review
    when: order.output.data.total > 500
    approval: "Refund ${order.output.data.total} for order ${input.order_id}?"

  - id: pay
    skill: pay_refund
    inputs: {order_id: "${input.order_id}", amount: "${order.output.data.total}"}
    undo:
      skill: void_refund
      inputs: {refund_id: "${pay.output.data.refund_id}"}

  - id: close
    skill: close_return
    inputs: {order_id: "${input.order_id}"}

output:
  refund_id: "${pay.output.data.refund_id}"
  restocked: "${size(restock.output.data)}"
