skills:
  - name: refund
    description: Use when a customer wants a refund, or their money back.
  - name: track
    description: Use when a customer asks where a parcel or delivery is.
