skill: refund
cases:
  - {id: fee, input: {price: 20}, expect: {output: {amount: 18}}}
