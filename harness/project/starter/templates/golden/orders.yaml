cases:
  - input: How were sales last week?
    expect: order-summary
  - input: What was our revenue this month?
    expect: order-summary
  - input: Has order 10482 shipped yet?
    expect: order-lookup
  - input: Where is my parcel? The tracking page shows nothing.
    expect: order-lookup
  - input: What is the delivery status of order 7731?
    not: [order-summary]
  - input: Tell me a joke about penguins
    expect: no_skill
