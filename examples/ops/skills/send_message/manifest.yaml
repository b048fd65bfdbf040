name: send_message
version: 1.0.0
description: Emails a finished text, with an attachment, to a mailing list.
examples: [Email this to the mailing list, 给邮件列表发邮件]
input_schema:
  type: object
  required: [to, subject, text]
  properties:
    to: {type: string, format: email}
    subject: {type: string, minLength: 1}
    text: {type: string, minLength: 1}
    attachment: {type: string}
output_schema:
  type: object
  required: [message_id]
  properties:
    message_id: {type: string, minLength: 1}
side_effects: [sends an email]
auth: {scope: write}
runtime: {timeout_seconds: 10, retry_policy: no_auto_retry} # the mail server would send a repeat again
executor:
  http:
    url: "${vars.MAIL_URL}/messages"
    reply: {message_id: "${body.id}"}
