name: announce
steps:
  - {id: tally, skill: count, inputs: {text: "${user_input}"}}
  - {id: say, skill: phrase, inputs: "${tally.output.data}"}
