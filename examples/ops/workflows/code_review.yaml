name: code_review
version: 1.0.0
description: Reviews a pull request in full, and offers to fix what it can.
examples: [Review my pull request, 帮我做一次代码评审]
input_schema:
  type: object
  required: [branch, diff]
  properties:
    branch: {type: string}
    diff: {type: string, description: A unified diff.}
    schema: {type: string, description: "The database's CREATE statements. Without them, SQL is not tried."}

steps:
  - id: scan
    join: {on_conflict: collect}
    parallel:
      - id: style
        skill: code_style_checker
        inputs: {diff: "${input.diff}"}
        placeholder: {findings: []}
      - id: security
        skill: security_scanner
        inputs: {diff: "${input.diff}"}
        on_failure: fail # a review without it would pass for a safe one

  - id: inspect
    when: has(input.schema)
    skill: api_db_schema_inspector
    inputs: {diff: "${input.diff}", schema: "${input.schema}"}
    placeholder: {findings: [], checked: 0}

  - id: report
    skill: rank_findings
    inputs:
      findings: "${style.output.data.findings + security.output.data.findings + inspect.output.data.findings}"

  - id: suggest
    when: size(report.output.data.findings) > 0
    skill: autofix_suggester
    inputs: {diff: "${input.diff}", findings: "${report.output.data.findings}"}
    placeholder: {patches: []}

  - id: apply # waits for approval, since its skill's scope is production
    when: size(suggest.output.data.patches) > 0
    skill: apply_patches
    inputs: {branch: "${input.branch}", patches: "${suggest.output.data.patches}"}

output:
  blocking: "${report.output.data.blocking}"
  findings: "${report.output.data.findings}"
  omitted: "${report.output.data.omitted}"
  commit: "${apply.output.data.commit}"
