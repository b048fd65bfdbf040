workflow: code_review
cases:
  - id: nothing-to-report
    input:
      branch: cart
      diff: |
        --- /dev/null
        +++ b/cart.py
        @@ -0,0 +1 @@
        +total = sum(prices)
    expect:
      steps: [style, security, report]
      output_exact: {blocking: false, findings: [], omitted: 0, commit: null}

  - id: patches-wait-for-approval
    input: &faulty
      branch: cart
      schema: CREATE TABLE orders (id INTEGER PRIMARY KEY, total REAL);
      diff: |
        --- a/orders.py
        +++ b/orders.py
        @@ -10,2 +10,5 @@
         def cancel(db, id):
        -    pass
        +    row = db.execute("SELECT price FROM orders WHERE id = ?", (id,)).fetchone()
        +    if row == None:
        +        return
        +    db.execute("DELETE FROM orders WHERE id = " + id)
    expect:
      state: HUMAN_APPROVAL
      attempts: {apply: 0}

  - id: approved
    input: *faulty
    approvals: {apply: approve}
    expect:
      steps: [style, security, inspect, report, suggest, apply]
      output:
        blocking: true
        findings:
          - {severity: critical, rule: sql-injection, line: 14}
          - {severity: high, message: "no such column: price", line: 11}
          - {severity: low, rule: none-comparison, line: 12}
        commit: abc1234
      check: steps.apply.input.patches[0].diff.contains('+    if row is None:')

  - id: denied
    input: *faulty
    approvals: {apply: deny}
    expect:
      state: REJECTED
      attempts: {apply: 0}

  - id: top-twenty-and-nothing-to-patch
    input:
      branch: cart
      diff: |
        --- /dev/null
        +++ b/cart.js
        @@ -0,0 +1,23 @@
        +console.log(1)
        +console.log(2)
        +console.log(3)
        +console.log(4)
        +console.log(5)
        +console.log(6)
        +console.log(7)
        +console.log(8)
        +console.log(9)
        +console.log(10)
        +console.log(11)
        +console.log(12)
        +console.log(13)
        +console.log(14)
        +console.log(15)
        +console.log(16)
        +console.log(17)
        +console.log(18)
        +console.log(19)
        +console.log(20)
        +console.log(21)
        +console.log(22)
        +const password = "example"
    expect:
      steps: [style, security, report, suggest]
      output: {omitted: 3, commit: null}
      check: size(output.findings) == 20 && output.findings[0].rule == 'hardcoded-secret'

  - id: goes-on-without-the-style-check
    input: *faulty
    stubs:
      style: {error: crashed}
    expect:
      degraded: true
      output: {findings: [{severity: critical}, {severity: high}]}

  - id: stops-without-the-security-scan
    input: *faulty
    stubs:
      security: {error: crashed}
    expect:
      state: FAILED
      attempts: {report: 0}
