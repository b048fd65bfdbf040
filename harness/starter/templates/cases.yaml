# Write about ten requests for each skill, as users would type them. Copy no description: it would pass whatever it says.
cases:
  # - input: A request that the skill should take
  #   expect: SKILL
  # - input: A request that looks similar, but is not for this skill
  #   not: [SKILL]
  # - input: A request that no skill should take
  #   expect: no_skill
