cases: [{id: a, input: {}, expect: {output: {by: v1}}}]
