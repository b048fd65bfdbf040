# Tests the skill that teaches a coding agent to use skilldrill. Its cases lie here, so that a copy of the skill
# adds none to a user's gate.
skills: [../../skills/skilldrill]
cases: [cases.yaml]
models:
  # With one skill, any shared word would fire it. This bar was fitted to these cases, so they only guard edits.
  builtin: {threshold: 3}
