models:
  local: {model: stub, base_url: "http://127.0.0.1:41987/v1"}
