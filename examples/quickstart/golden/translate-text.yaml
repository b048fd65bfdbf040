cases:
  - id: translate-menu
    input: Translate this menu for me, I can't read Italian
    expect: translate-text
    tags: [en]

  - id: translate-station
    input: How do you say "where is the station" in Japanese?
    expect: translate-text
    tags: [en]

  - id: translate-product-page
    input: We need a Chinese version of the product page
    expect: translate-text
    tags: [en]

  - id: translate-german-sign
    input: What does "Ausfahrt freihalten" mean in English?
    expect: translate-text
    tags: [en]

  - id: translate-spanish
    input: Same paragraph, but in Spanish
    expect: translate-text
    tags: [en]

  - id: translate-contract
    input: 把这段合同条款翻译成英文
    expect: translate-text
    tags: [zh-hans]

  - id: translate-thanks-japanese
    input: “给您添麻烦了”用日文怎么说？
    expect: translate-text
    tags: [zh-hans]

  - id: translate-manual
    input: 说明书全是德语，帮我转成中文
    expect: translate-text
    tags: [zh-hans]

  - id: translate-korean
    input: 这段歌词翻译一下，我不懂韩语
    expect: translate-text
    tags: [zh-hans]

  - id: translate-resume
    input: 請把我的履歷翻成英文
    expect: translate-text
    tags: [zh-hant]

  - id: translate-french
    input: 這句法文是什麼意思？幫我翻譯
    expect: translate-text
    tags: [zh-hant]

  - id: translate-hotel
    input: 飯店的入住須知需要一份日文版
    expect: translate-text
    tags: [zh-hant]
