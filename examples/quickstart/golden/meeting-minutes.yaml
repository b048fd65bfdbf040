cases:
  - id: minutes-standup
    input: Here are my scribbles from standup. Can you turn them into proper minutes?
    expect: meeting-minutes
    tags: [en]

  - id: minutes-zoom-transcript
    input: Go through this Zoom transcript and tell me who promised to do what
    expect: meeting-minutes
    tags: [en]

  - id: minutes-retro
    input: pull the action items out of today's retro
    expect: meeting-minutes
    tags: [en]

  - id: minutes-board
    input: I need a record of the decisions from yesterday's board meeting
    expect: meeting-minutes
    tags: [en]

  - id: minutes-kickoff
    input: Tidy up my kickoff notes so the people who missed it can catch up
    expect: meeting-minutes
    tags: [en]

  - id: minutes-weekly
    input: 把今天周会的录音稿整理成纪要
    expect: meeting-minutes
    tags: [zh-hans]

  - id: minutes-todos
    input: 刚开完会，帮我列一下每个人的待办
    expect: meeting-minutes
    tags: [zh-hans]

  - id: minutes-resolutions
    input: 董事会上通过了哪些决议？按这份速记列出来
    expect: meeting-minutes
    tags: [zh-hans]

  - id: minutes-who-does-what
    input: 下午大家聊了一个钟头，最后定了谁干什么？
    expect: meeting-minutes
    tags: [zh-hans]

  - id: minutes-verbatim
    input: 這是早上的逐字稿，麻煩做成會議紀錄
    expect: meeting-minutes
    tags: [zh-hant]

  - id: minutes-todos-owners
    input: 剛剛跟客戶開完會，幫我列出待辦和負責人
    expect: meeting-minutes
    tags: [zh-hant]

  - id: minutes-department
    input: 部門月會的筆記很亂，請整理成正式紀錄
    expect: meeting-minutes
    tags: [zh-hant]
