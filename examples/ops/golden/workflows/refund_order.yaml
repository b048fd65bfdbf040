workflow: refund_order
cases:
  - id: small-refund
    input: {order_id: "1001"}
    expect:
      output_exact: {refund_id: refund-1, restocked: 3}
      attempts: {void_refund: 0}

  - id: large-refund-is-approved
    input: {order_id: "1002"}
    approvals: {review: approve}
    expect:
      output: {restocked: 2}

  - id: denial-takes-the-stock-out-again
    input: {order_id: "1002"}
    approvals: {review: deny}
    expect:
      state: REJECTED
      attempts: {restock_undo: 2, pay: 0}

  - id: refused-return-undoes-everything
    input: {order_id: "1001"}
    stubs:
      close: {error: rejected}
    expect:
      failure: {step: close, kind: rejected}
      attempts: {pay_undo: 1, restock_undo: 3}

  - id: nothing-to-take-back
    input: {order_id: "1003"}
    expect:
      failure: {step: empty, contains: no items}
