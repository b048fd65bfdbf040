cases:
  - id: one-line
    input:
      findings: [{file: cart.py, line: 1, rule: none-comparison}]
      diff: |
        --- /dev/null
        +++ b/cart.py
        @@ -0,0 +1 @@
        +empty = cart == None
    expect:
      output:
        patches:
          - diff: |
              --- a/cart.py
              +++ b/cart.py
              @@ -1 +1 @@
              -empty = cart == None
              +empty = cart is None
