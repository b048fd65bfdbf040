cases:
  - {input: I want my money back for order 1042, expect: refund}
  - {input: Please refund the lamp, expect: refund}
  - {input: "Where is my parcel?", expect: track}
  - {input: The delivery of order 77 is late, expect: track}
  - {input: Tell me a joke, expect: no_skill}
  - {input: "Do you sell lamps?", expect: no_skill}
