cases:
  - {id: clean, input: {text: A sturdy kettle.}, expect: {output_exact: {banned: [], doubtful: []}}}
  - {id: any-letter-case, input: {text: GUARANTEED Counterfeit}, expect: {output_exact: {banned: [counterfeit], doubtful: [guaranteed]}}}
  - {id: own-list, input: {text: 内部资料，请勿外传, banned: [内部资料]}, expect: {output: {banned: [内部资料]}}}
