routes:
  - skill: send_message
    idempotency_key: ignored
    replies: [{status: 202, json: {id: mail-1}}]
