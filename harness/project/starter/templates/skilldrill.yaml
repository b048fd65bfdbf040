# Skills are found where hosts find them, and cases in golden/ and beside each skill; `skilldrill list` shows them.
# Naming paths here, relative to this file, ends that search, so a plugin that is added later is not read.
# skills: [skills]
# cases: [golden]

# builtin is offline and only matches words. Add the model that your agent really uses.
default_models: [builtin]
# models:
#   hosted:
#     model: gpt-4.1-mini
#     api_key_env: OPENAI_API_KEY
#     settings: {temperature: 0}
#   local:
#     model: qwen3
#     base_url: http://127.0.0.1:11434/v1
# system_prompt: prompt.md

# Without a baseline, accuracy must be at least 8/10 and false triggers at most 1/10.
# gates:
#   min_accuracy: 90%
#   max_false_trigger: 5%

# `skilldrill run --base main` fails on regressions since a git ref, and needs no file.
# To watch a model over time, keep a baseline: `skilldrill run --save-baseline baseline.json` writes it.
# baseline: baseline.json
