cases:
  - id: review-pull-request
    input: Could you look over my pull request before I tag the team?
    expect: review-code
    tags: [en]

  - id: review-safe-to-merge
    input: Is this diff safe to merge?
    expect: review-code
    tags: [en]

  - id: review-login-handler
    input: Review the new login handler, I'm worried about security
    expect: review-code
    tags: [en]

  - id: review-first-go
    input: This is my first Go code. It works, but is it idiomatic?
    expect: review-code
    tags: [en]

  - id: review-patch
    input: Any red flags in this patch from a contributor?
    expect: review-code
    tags: [en]

  - id: review-pr
    input: 帮我看看这个 PR 有没有问题
    expect: review-code
    tags: [zh-hans]

  - id: review-quality
    input: 这段代码写得怎么样？提点改进意见
    expect: review-code
    tags: [zh-hans]

  - id: review-branch
    input: 分支准备合并了，先帮我过一遍改动
    expect: review-code
    tags: [zh-hans]

  - id: review-payment
    input: 审查一下支付模块这次的提交
    expect: review-code
    tags: [zh-hans]

  - id: review-readability
    input: 這段程式碼可以跑，但好不好維護？
    expect: review-code
    tags: [zh-hant]

  - id: review-colleague
    input: 同事發了一個 PR，幫我看有哪些地方該改
    expect: review-code
    tags: [zh-hant]

  - id: review-commit
    input: 上線前請審查這次的 commit
    expect: review-code
    tags: [zh-hant]
