skills: [skills.yaml]
cases: [cases.yaml]
models:
  agent:
    command: python3 router.py
    keep_alive: true
