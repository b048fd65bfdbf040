cases:
  - id: email-landlord
    input: Write an email to my landlord about the broken heater
    expect: draft-email
    tags: [en]

  - id: email-decline-vendor
    input: How should I reply to this vendor? I want to say no politely.
    expect: draft-email
    tags: [en]

  - id: email-invoice
    input: The client still hasn't paid. Draft something firm but friendly.
    expect: draft-email
    tags: [en]

  - id: email-recruiter
    input: I need to follow up with the recruiter, it's been two weeks
    expect: draft-email
    tags: [en]

  - id: email-day-off
    input: Let my manager know I'll be out on Monday
    expect: draft-email
    tags: [en]

  - id: email-leave
    input: 帮我给领导写封请假邮件
    expect: draft-email
    tags: [zh-hans]

  - id: email-complaint
    input: 客户来信投诉发货太慢，我该怎么回复？
    expect: draft-email
    tags: [zh-hans]

  - id: email-resignation
    input: 起草一封辞职信，语气客气一点
    expect: draft-email
    tags: [zh-hans]

  - id: email-quote
    input: 发个邮件催供应商尽快报价，内容你来想
    expect: draft-email
    tags: [zh-hans]

  - id: email-professor
    input: 我想寫信給教授，問能不能晚兩天交作業
    expect: draft-email
    tags: [zh-hant]

  - id: email-invitation
    input: 幫我回覆這封邀請，說我很樂意參加
    expect: draft-email
    tags: [zh-hant]

  - id: email-thanks
    input: 擬一封感謝合作廠商的電子郵件
    expect: draft-email
    tags: [zh-hant]
