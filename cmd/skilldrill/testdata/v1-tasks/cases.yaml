workflow: announce
cases:
  - {id: counted, input: a b c, pass: 2/2, expect: {check: "output.text.contains('3')"}}
  - {input: a, stubs: {say: {error: unreachable}}, expect: {failure: {step: say}}}
