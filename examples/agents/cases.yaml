cases:
  - {id: track, input: "Where is order 8?", expect: track_order}
  - {id: refund, input: "I want my money back for order 7", expect: refund_order}
  - {id: thanks, input: "Thank you, that is all", expect: no_skill}
