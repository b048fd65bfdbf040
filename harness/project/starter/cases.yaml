cases:
  # Write about ten requests for each skill, as users would type them:
  # - input: A request that the skill should take
  #   expect: SKILL
  # - input: A request that looks similar, but is not for this skill
  #   not: [SKILL]
  - input: Thanks, bye!
    expect: no_skill
  - input: Good morning
    expect: no_skill
