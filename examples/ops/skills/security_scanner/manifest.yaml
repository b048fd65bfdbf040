name: security_scanner
version: 1.0.0
description: Scans the added lines of a diff for vulnerabilities, such as injection and hard-coded credentials.
examples: [Scan this for vulnerabilities, 扫描安全漏洞]
input_schema:
  type: object
  required: [diff]
  properties:
    diff: {type: string, description: A unified diff.}
output_schema:
  type: object
  required: [findings]
  properties:
    findings:
      type: array
      items:
        type: object
        required: [file, line, severity, rule, message]
        properties:
          file: {type: string, minLength: 1}
          line: {type: integer, minimum: 1}
          severity: {type: string, enum: [critical, high, medium, low]}
          rule: {type: string, minLength: 1}
          message: {type: string, minLength: 1}
validation_rules:
  business: ["output.findings.all(f, input.diff.contains(f.file))"]
auth: {scope: read_only}
executor:
  command: {go: ../../programs/opskills, args: [security]}
