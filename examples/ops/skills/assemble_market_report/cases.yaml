cases:
  - id: names-the-gap
    input: {order_count: 12, lowest_price: 9.5, gaps: [feedback]}
    expect:
      output:
        lines: ["Orders: 12", "Rating: not available", "Lowest competitor price: 9.5", "Missing: feedback"]
