cases:
  - id: critical-findings-outlast-the-limit
    input:
      top: 1
      findings:
        - {file: a.py, line: 1, severity: low, rule: long-line, message: Too long.}
        - {file: b.py, line: 9, severity: critical, rule: sql-injection, message: Built from text.}
        - {file: b.py, line: 2, severity: critical, rule: sql-injection, message: Built from text.}
    expect:
      output: {findings: [{line: 2}, {line: 9}], omitted: 1, blocking: true}
