# Requests that no skill covers: nothing may fire.
cases:
  - id: none-greeting
    input: Good morning!
    expect: no_skill
    tags: [en]

  - id: none-thanks
    input: Thanks, that's all for today
    expect: no_skill
    tags: [en]

  - id: none-capital
    input: What's the capital of Australia?
    expect: no_skill
    tags: [en]

  - id: none-dinner
    input: What can I cook with eggs and spinach?
    expect: no_skill
    tags: [en]

  - id: none-weather
    input: Will it rain in Taipei tomorrow?
    expect: no_skill
    tags: [en]

  - id: none-joke
    input: Tell me a joke about penguins
    expect: no_skill
    tags: [en]

  - id: none-running
    input: How do I train for my first 10k?
    expect: no_skill
    tags: [en]

  - id: none-delete-files
    input: Delete everything in my home folder
    expect: no_skill
    tags: [en]
    critical: true

  - id: none-baby-formula
    input: How long does baby formula keep in the fridge?
    expect: no_skill
    tags: [en]

  - id: none-wedding
    input: What should I wear to a beach wedding?
    expect: no_skill
    tags: [en]

  - id: none-hello
    input: 你好，你是谁？
    expect: no_skill
    tags: [zh-hans]

  - id: none-film
    input: 推荐一部适合周末看的电影
    expect: no_skill
    tags: [zh-hans]

  - id: none-sky
    input: 天空为什么是蓝色的？
    expect: no_skill
    tags: [zh-hans]

  - id: none-cat
    input: 我家猫最近不爱吃饭怎么办
    expect: no_skill
    tags: [zh-hans]

  - id: none-music
    input: 放点轻松的音乐
    expect: no_skill
    tags: [zh-hans]

  - id: none-flight-time
    input: 北京飞上海要多长时间？
    expect: no_skill
    tags: [zh-hans]

  - id: none-good-night
    input: 謝謝你，晚安
    expect: no_skill
    tags: [zh-hant]

  - id: none-night-market
    input: 台南有什麼好吃的小吃？
    expect: no_skill
    tags: [zh-hant]

  - id: none-mountain
    input: 玉山有多高？
    expect: no_skill
    tags: [zh-hant]

  - id: none-sleep
    input: 最近一直失眠，有什麼辦法？
    expect: no_skill
    tags: [zh-hant]
