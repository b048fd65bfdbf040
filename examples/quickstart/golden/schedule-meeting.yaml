cases:
  - id: schedule-design-team
    input: Find 30 minutes next week when the whole design team is free
    expect: schedule-meeting
    tags: [en]

  - id: schedule-move-one-to-one
    input: Move my 3pm one-on-one to Thursday
    expect: schedule-meeting
    tags: [en]

  - id: schedule-time-zones
    input: Can you schedule a call that works for both London and Singapore?
    expect: schedule-meeting
    tags: [en]

  - id: schedule-cancel-sync
    input: Take Friday's sync off everyone's calendar
    expect: schedule-meeting
    tags: [en]

  - id: schedule-candidate
    input: book an hour with the candidate tomorrow morning
    expect: schedule-meeting
    tags: [en]

  - id: schedule-product-team
    input: 帮我安排下周二和产品组开个会
    expect: schedule-meeting
    tags: [zh-hans]

  - id: schedule-postpone
    input: 明天的评审我去不了，改期到周五吧
    expect: schedule-meeting
    tags: [zh-hans]

  - id: schedule-room
    input: 预约一下周三下午的会议室，六个人
    expect: schedule-meeting
    tags: [zh-hans]

  - id: schedule-everyone-free
    input: 看看大家这周什么时间都有空
    expect: schedule-meeting
    tags: [zh-hans]

  - id: schedule-client
    input: 幫我跟客戶約下週三開會的時間
    expect: schedule-meeting
    tags: [zh-hant]

  - id: schedule-interview
    input: 面試要改期，挪到星期四早上
    expect: schedule-meeting
    tags: [zh-hant]

  - id: schedule-video-call
    input: 請預約明天下午兩點的視訊會議
    expect: schedule-meeting
    tags: [zh-hant]
