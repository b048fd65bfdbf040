cases:
  - id: a-credential-is-named-but-not-quoted
    input:
      diff: |
        --- /dev/null
        +++ b/settings.py
        @@ -0,0 +1 @@
        +password = "example"
    expect:
      output:
        findings: [{rule: hardcoded-secret, severity: critical}]
      check: "!output.findings[0].message.contains('example')"
