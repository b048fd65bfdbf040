cases:
  - id: committed
    input:
      branch: cart
      patches: &patches [{file: a.py, line: 1, diff: "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-except:\n+except Exception:\n"}]
    expect:
      output: {applied: 1}

  - {id: protected-branch, input: {branch: main, patches: *patches}, expect: {failure: {kind: rejected}}}
