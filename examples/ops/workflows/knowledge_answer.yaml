name: knowledge_answer
version: 1.0.0
description: Answers a question on the shop's policies, such as returns and warranty, from the knowledge base.
examples: [What is our policy on returns?, 查知识库回答退货政策]

steps:
  - id: search
    skill: search_knowledge
    inputs: {query: "${user_input}"}
    on_failure: skip_and_notify
    placeholder: {hits: []}

  - id: respond
    branches:
      - when: size(search.output.data.hits) > 0
        steps:
          - id: dedupe
            skill: dedupe_results
            inputs: {hits: "${search.output.data.hits}"}
          - id: answer
            skill: answer_from_passages
            inputs: {question: "${user_input}", passages: "${dedupe.output.data.passages.map(p, p.text)}"}
      - steps:
          - id: plain
            skill: plain_answer
            inputs: {question: "${user_input}"}

output:
  answer: "${answer.output.status == 'success' ? answer.output.data.answer : plain.output.data.answer}"
  sources: "${dedupe.output.status == 'success' ? dedupe.output.data.passages.map(p, p.url) : []}"
  notice: >-
    ${search.output.status != 'success' ? 'Search is down, so this answer has no sources.'
      : size(search.output.data.hits) == 0 ? 'Nothing was found, so this answer has no sources.' : null}
