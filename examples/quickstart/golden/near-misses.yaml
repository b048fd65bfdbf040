# Requests that sound like one skill but are not its job: it must not fire, though another may.
cases:
  - id: near-meeting-summary
    input: Summarize this morning's meeting and list the action items
    not: [summarize-document]
    tags: [en]

  - id: near-late-report
    input: 帮我起草一封邮件，告诉老板报告要晚两天交
    not: [summarize-document]
    tags: [zh-hans]

  - id: near-book-retro
    input: Book a meeting for the retro on Friday
    not: [meeting-minutes]
    tags: [en]

  - id: near-postpone-meeting
    input: 明天的會議改期到下週一
    not: [meeting-minutes]
    tags: [zh-hant]

  - id: near-past-meeting
    input: What decisions came out of Tuesday's meeting? The transcript is attached.
    not: [schedule-meeting]
    tags: [en]

  - id: near-meeting-record
    input: 上午的会议开完了，出一份纪要
    not: [schedule-meeting]
    tags: [zh-hans]

  - id: near-email-typos
    input: I've already written the email, just fix the spelling and grammar
    not: [draft-email]
    tags: [en]

  - id: near-foreign-email
    input: 把這封郵件翻譯成中文
    not: [draft-email]
    tags: [zh-hant]

  - id: near-other-language
    input: The wording is fine as it is, I only need it translated into French
    not: [proofread-text]
    tags: [en]

  - id: near-sql-syntax
    input: SQL 里分组查询的语法是什么？
    not: [proofread-text]
    tags: [zh-hans]

  - id: near-port-script
    input: Translate this Python script into Rust
    not: [translate-text]
    tags: [en]

  - id: near-english-essay
    input: 我的英文作文有语法问题吗？帮我润色
    not: [translate-text]
    tags: [zh-hans]

  - id: near-crashing-code
    input: My code crashes with an index error
    not: [review-code]
    tags: [en]

  - id: near-product-reviews
    input: Are the reviews for this blender any good?
    not: [review-code]
    tags: [en]

  - id: near-working-patch
    input: Nothing is broken, I'd just like feedback on the style of this patch
    not: [debug-error]
    tags: [en]

  - id: near-essay-errors
    input: 幫我校對作文，把錯字改掉
    not: [debug-error]
    tags: [zh-hant]

  - id: near-excel-rows
    input: Count the rows in my Excel sheet where the cell is empty
    not: [write-sql]
    tags: [en]

  - id: near-dinner-table
    input: Get us a table for four at seven tonight
    not: [write-sql]
    tags: [en]

  - id: near-database-total
    input: 数据不在表格里，在 MySQL 数据库，怎么查询总数？
    not: [spreadsheet-formula]
    tags: [zh-hans]

  - id: near-circle-area
    input: 圓面積的公式是怎麼推導出來的？
    not: [spreadsheet-formula]
    tags: [zh-hant]
