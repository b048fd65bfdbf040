cases:
  - id: unknown-column
    input:
      schema: CREATE TABLE orders (id INTEGER PRIMARY KEY, total REAL);
      diff: |
        --- /dev/null
        +++ b/orders.py
        @@ -0,0 +1,2 @@
        +db.execute("SELECT total FROM orders")
        +db.execute("SELECT price FROM orders WHERE id = ?", (id,))
    expect:
      output:
        checked: 2
        findings: [{line: 2, message: "no such column: price"}]
