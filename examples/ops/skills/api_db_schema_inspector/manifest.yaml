name: api_db_schema_inspector
version: 1.0.0
description: Tries the SQL and migrations of a diff against a SQLite schema.
examples: [Does this SQL fit our database schema?, 核对 SQL 与数据库表结构]
input_schema:
  type: object
  required: [diff, schema]
  properties:
    diff: {type: string, description: A unified diff.}
    schema: {type: string, description: The database's CREATE statements before the change.}
output_schema:
  type: object
  required: [findings, checked]
  properties:
    checked: {type: integer, minimum: 0, description: How many queries and migrations were tried.}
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
  business: ["size(output.findings) <= output.checked", "output.findings.all(f, input.diff.contains(f.file))"]
auth: {scope: read_only}
executor:
  command: {go: ../../programs/schemacheck}
