cases:
  - id: debug-startup
    input: My app crashes on startup since I upgraded Node
    expect: debug-error
    tags: [en]

  - id: debug-null-pointer
    input: Why am I getting a null pointer exception on line 42?
    expect: debug-error
    tags: [en]

  - id: debug-stack-trace
    input: Here's the stack trace from prod. What went wrong?
    expect: debug-error
    tags: [en]
    critical: true

  - id: debug-ci-only
    input: The build fails in CI but works on my laptop
    expect: debug-error
    tags: [en]

  - id: debug-panic
    input: "panic: assignment to entry in nil map"
    expect: debug-error
    tags: [en]

  - id: debug-key-error
    input: 脚本一运行就报错 KeyError，怎么回事？
    expect: debug-error
    tags: [zh-hans]

  - id: debug-android
    input: 安卓端一点登录就崩溃，日志在下面
    expect: debug-error
    tags: [zh-hans]

  - id: debug-http-500
    input: 接口偶尔返回 500，帮我排查一下原因
    expect: debug-error
    tags: [zh-hans]

  - id: debug-timeout
    input: 服务启动时抛出连接超时异常
    expect: debug-error
    tags: [zh-hans]

  - id: debug-upload
    input: 程式一上傳檔案就當掉，是哪裡出問題？
    expect: debug-error
    tags: [zh-hant]

  - id: debug-message
    input: 這個錯誤訊息是什麼意思？undefined is not a function
    expect: debug-error
    tags: [zh-hant]

  - id: debug-white-screen
    input: 更新套件之後網頁變成一片空白
    expect: debug-error
    tags: [zh-hant]
