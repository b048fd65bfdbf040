routes:
  - skill: apply_patches
    idempotency_key: honoured
    replies:
      - {match: {branch: main}, status: 409, json: {message: the branch is protected}}
      - {status: 201, json: {commit: abc1234, applied: "${size(body.patches)}"}}
