cases:
  - {id: stored, input: {content: The launch moves to May.}, expect: {output_exact: {document_id: doc-1}}}
