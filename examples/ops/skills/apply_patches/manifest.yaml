name: apply_patches
version: 1.0.0
description: Commits ready-made patches to a branch.
examples: [Commit these patches to the branch, 把补丁提交到分支]
input_schema:
  type: object
  required: [branch, patches]
  properties:
    branch: {type: string, minLength: 1}
    patches:
      minItems: 1
      type: array
      items:
        type: object
        required: [file, line, diff]
        properties:
          file: {type: string, minLength: 1}
          line: {type: integer, minimum: 1}
          diff: {type: string, pattern: "^--- a/", examples: ["--- a/app.py\n+++ b/app.py\n"]}
output_schema:
  type: object
  required: [commit, applied]
  properties:
    commit: {type: string, pattern: "^[0-9a-f]{7,40}$"}
    applied: {type: integer, minimum: 1}
validation_rules:
  business: ["output.applied == size(input.patches)"]
side_effects: [commits to a branch]
auth: {scope: production} # a person approves the exact patches, whoever calls this
runtime: {timeout_seconds: 10, retry_policy: no_auto_retry}
executor:
  http: {url: "${vars.CODE_URL}/commits"}
