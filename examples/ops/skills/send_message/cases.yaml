cases:
  - {id: sent, input: {to: sales@example.com, subject: Hello, text: All is well.}, expect: {output: {message_id: mail-1}}}
  - {id: bad-address, input: {to: sales, subject: Hello, text: All is well.}, expect: {failure: {kind: invalid_input}}}
