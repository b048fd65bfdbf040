routes:
  - skill: push_group_message
    idempotency_key: ignored
    replies:
      - match: {mention: "+1-202-555-0100"}
        json: {errcode: 40003, errmsg: "${body.mention} is not in the group"}
      - when: path.contains('/on_call/')
        json: {errcode: 0, msgid: on-call-1}
      - json: {errcode: 0, msgid: sales-1}
