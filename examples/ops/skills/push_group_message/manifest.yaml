name: push_group_message
version: 1.0.0
description: Sends a ready-made message, word for word, to a chat group through its bot.
examples: [Tell the group that lunch is here, 把这条消息原样发到群里]
input_schema:
  type: object
  required: [group, text]
  properties:
    group: {type: string, enum: [sales, on_call]}
    text: {type: string, minLength: 1}
    mention_phone: {type: string, sensitive: true, description: The phone number of a member to notify.}
output_schema:
  type: object
  required: [message_id]
  properties:
    message_id: {type: string}
side_effects: [posts to a chat group]
auth: {scope: write}
runtime: {timeout_seconds: 10, retry_policy: no_auto_retry}
executor:
  http:
    url: "${vars.BOT_URL}/groups/${input.group}/messages"
    headers: {Authorization: "Bearer ${secret.BOT_TOKEN}"}
    body: {content: "${input.text}", mention: "${input.mention_phone}"}
    error_when: body.errcode != 0
    reply: {message_id: "${body.msgid}"}
