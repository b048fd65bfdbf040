cases:
  - id: proofread-cover-letter
    input: Can you check my cover letter for typos?
    expect: proofread-text
    tags: [en]

  - id: proofread-grammar
    input: Is the grammar right here? "Neither of the options are cheap."
    expect: proofread-text
    tags: [en]

  - id: proofread-clunky-intro
    input: My intro sounds awkward. Smooth it out but keep my voice.
    expect: proofread-text
    tags: [en]

  - id: proofread-essay
    input: proofread my essay before I hand it in
    expect: proofread-text
    tags: [en]

  - id: proofread-commas
    input: I never know where commas go, have a look at this paragraph
    expect: proofread-text
    tags: [en]

  - id: proofread-notice
    input: 看看这份通知里有没有错别字
    expect: proofread-text
    tags: [zh-hans]

  - id: proofread-statement
    input: 我的个人陈述读起来有点别扭，帮忙润色一下
    expect: proofread-text
    tags: [zh-hans]

  - id: proofread-press-release
    input: 新闻稿明天就发了，再校对一遍
    expect: proofread-text
    tags: [zh-hans]

  - id: proofread-sentence
    input: 这句话语法对吗？“通过这次活动，使我学到很多。”
    expect: proofread-text
    tags: [zh-hans]

  - id: proofread-autobiography
    input: 幫我潤飾這段自傳，讓它通順一點
    expect: proofread-text
    tags: [zh-hant]

  - id: proofread-slides
    input: 簡報裡有錯字的話請幫我挑出來
    expect: proofread-text
    tags: [zh-hant]

  - id: proofread-manuscript
    input: 稿子要送印了，麻煩再校對一次標點
    expect: proofread-text
    tags: [zh-hant]
