name: doc_archiver
version: 1.0.0
description: Files a finished document in the archive.
examples: [File this in the archive, 把这份文件归档]
input_schema:
  type: object
  required: [content]
  properties:
    content: {type: string, minLength: 1}
    summary: {type: string}
output_schema:
  type: object
  required: [document_id]
  properties:
    document_id: {type: string, pattern: "^doc-[0-9]+$"}
side_effects: [stores a document]
auth: {scope: write}
runtime: {timeout_seconds: 10, retry_policy: safe_retry, max_retries: 1} # safe, since the archive honours Idempotency-Key
executor:
  http:
    url: "${vars.DOCS_URL}/documents"
    reply: {document_id: "${body.id}"}
