cases:
  - id: two-faults
    input:
      diff: |
        --- /dev/null
        +++ b/cart.py
        @@ -0,0 +1,2 @@
        +if cart == None:
        +    breakpoint()
    expect:
      output:
        findings: [{rule: none-comparison, file: cart.py, line: 1}, {rule: debug-output, line: 2}]

  - {id: not-a-diff, input: {diff: x = 1}, expect: {failure: {kind: skill_error, contains: not a unified diff}}}
