name: rank_findings
version: 1.0.0
description: Sorts findings by severity, lists the worst and counts the rest. Every critical one is listed.
examples: [Sort these findings by severity, 按严重程度排序]
input_schema:
  type: object
  required: [findings]
  properties:
    top: {type: integer, minimum: 1, default: 20}
    findings: &findings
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
output_schema:
  type: object
  required: [findings, omitted, blocking]
  properties:
    findings: *findings
    omitted: {type: integer, minimum: 0}
    blocking: {type: boolean}
validation_rules:
  business:
    - size(output.findings) + output.omitted == size(input.findings)
    - input.findings.all(f, f.severity != 'critical' || f in output.findings)
    - output.blocking == input.findings.exists(f, f.severity in ['critical', 'high'])
auth: {scope: read_only}
executor:
  command: {go: ../../programs/opskills, args: [report]}
