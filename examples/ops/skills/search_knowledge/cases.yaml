cases:
  - {id: found, input: {query: return a kettle}, expect: {check: size(output.hits) == 8}}
  - {id: nothing-found, input: {query: gift wrap}, expect: {output_exact: {hits: []}}}
