models:
  scripted: {model: scripted, base_url: "http://127.0.0.1:8098/v1"}
