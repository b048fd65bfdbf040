name: content_moderation
version: 1.0.0
description: Moderates a post, and decides whether it may be published, needs human review or is refused.
examples: [Can this post go live?, 审核这篇帖子能不能发布]
triggers: {keywords: [帖子审核]}

steps:
  - id: scan
    skill: check_sensitive_words
    inputs: {text: "${user_input}"}

  - id: decide
    branches:
      - when: size(scan.output.data.banned) > 0
        steps:
          - id: refuse
            skill: write_refusal
            inputs: {words: "${scan.output.data.banned}"}
      - when: size(scan.output.data.doubtful) > 0
        steps:
          - id: review
            approval: "Publish this, although it says ${scan.output.data.doubtful.join(', ')}? ${user_input}"

output:
  publish: "${size(scan.output.data.banned) == 0}"
  notice: "${refuse.output.data.notice}"
