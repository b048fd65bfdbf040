# Skills are found in skills/, and cases in golden/.
default_models: [builtin]
baseline: baseline.json

gates:
  max_false_trigger: 2/10 # many of the negatives are made to trip a router that matches words

models:
  # A small model served by llama.cpp: skilldrill run --model local --baseline none
  local:
    model: smollm2
    base_url: http://127.0.0.1:8080/v1
    timeout: 3m
    concurrency: 1
    settings:
      temperature: 0
      parallel_tool_calls: false
      repeat_penalty: 1.1
      stop: ["\n\n", ". ", "。"] # so small a model rambles, and a reply that is cut off is an error
