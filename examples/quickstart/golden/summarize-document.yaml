cases:
  - id: summary-annual-report
    input: I don't have time for this 40-page report. Can you summarize it?
    expect: summarize-document
    tags: [en]

  - id: summary-article-gist
    input: What's the gist of the article I pasted above?
    expect: summarize-document
    tags: [en]

  - id: summary-paper-bullets
    input: Boil this research paper down to five bullets
    expect: summarize-document
    tags: [en]

  - id: summary-lease
    input: give me the main points of this lease document
    expect: summarize-document
    tags: [en]

  - id: summary-tldr
    input: tl;dr please
    expect: summarize-document
    tags: [en]

  - id: summary-industry-report
    input: 这份行业报告太长了，帮我总结一下
    expect: summarize-document
    tags: [zh-hans]

  - id: summary-thesis
    input: 给这篇论文写个两百字的摘要
    expect: summarize-document
    tags: [zh-hans]

  - id: summary-article-about
    input: 这篇文章主要讲了什么？三句话说清楚
    expect: summarize-document
    tags: [zh-hans]

  - id: summary-white-paper
    input: 白皮书我没空看，挑重点告诉我
    expect: summarize-document
    tags: [zh-hans]

  - id: summary-news
    input: 幫我總結這篇新聞在說什麼
    expect: summarize-document
    tags: [zh-hant]

  - id: summary-earnings
    input: 這份財報有八十頁，可以幫我抓重點嗎？
    expect: summarize-document
    tags: [zh-hant]

  - id: summary-study
    input: 請把這份研究報告濃縮成一頁
    expect: summarize-document
    tags: [zh-hant]
