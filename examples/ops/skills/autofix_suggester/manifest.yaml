name: autofix_suggester
version: 1.0.0
description: Suggests patches for the findings that have a mechanical fix. It changes nothing.
examples: [Suggest fixes for these findings, 给出自动修复建议]
input_schema:
  type: object
  required: [diff, findings]
  properties:
    diff: {type: string}
    findings:
      type: array
      items: {type: object, required: [file, line, rule]}
output_schema:
  type: object
  required: [patches]
  properties:
    patches:
      type: array
      items:
        type: object
        required: [file, line, diff]
        properties:
          file: {type: string, minLength: 1}
          line: {type: integer, minimum: 1}
          diff: {type: string, pattern: "^--- a/"}
validation_rules:
  business: ["output.patches.all(p, input.findings.exists(f, f.file == p.file && f.line == p.line))"]
auth: {scope: read_only}
executor:
  command: {go: ../../programs/opskills, args: [autofix]}
