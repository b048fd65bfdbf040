- id: one-week
  input: Write this week's report
  skill: sales-report
  workspace: fixtures/week
  expect:
    files: {report.md: {matches: 'Total: 65\b'}}
