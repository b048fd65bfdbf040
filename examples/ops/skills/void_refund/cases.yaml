cases:
  - {id: voided, input: {refund_id: refund-1}, expect: {output: {voided: true}}}
