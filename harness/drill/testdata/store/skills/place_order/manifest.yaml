name: place_order
description: Orders more.
input_schema: {type: object, required: [count], properties: {count: {type: integer}}}
output_schema: {type: object, required: [id], properties: {id: {type: string}}}
auth: {scope: write}
runtime: {retry_policy: no_auto_retry}
executor:
  http: {url: "${vars.STORE_URL}/orders", headers: {Authorization: "Bearer ${secret.STORE_TOKEN}"}}
