skills: [skills.yaml]
cases: [cases.yaml]
# The first request reads the whole prompt, which takes a while on two busy cores.
timeout: 3m
models:
  chat:
    model: asked-for
    api: chat
    settings: &settings {temperature: 0, parallel_tool_calls: false}
  responses:
    model: asked-for
    api: responses
    settings: *settings
