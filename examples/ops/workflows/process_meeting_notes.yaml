name: process_meeting_notes
version: 1.0.0
description: Processes meeting notes from start to finish, into archived minutes with a summary and to-dos.
examples: [Process the notes of today's meeting, 整理这份会议纪要]

steps:
  - id: clean
    skill: text_cleaner
    inputs: {content: "${user_input}"}

  - id: summarize
    skill: document_summary
    version: ">=1.1.0" # an older one is refused on loading
    inputs: {content: "${clean.output.data.clean_text}"}

  - id: extract
    skill: todo_extractor
    inputs: {content: "${clean.output.data.clean_text}"}

  - id: archive
    skill: doc_archiver
    inputs: {content: "${clean.output.data.clean_text}", summary: "${summarize.output.data.summary}"}
    on_failure: skip_and_notify # the minutes are of use without it

output:
  summary: "${summarize.output.data.summary}"
  todos: "${extract.output.data.todos}"
  document_id: "${archive.output.data.document_id}"
