skills: [skills.yaml]
cases: [cases.yaml]
models:
  openai-agents: {agent: python3 with_openai_agents.py, files: [with_openai_agents.py, shop.py]}
  pydantic-ai: {agent: python3 with_pydantic_ai.py, files: [with_pydantic_ai.py, shop.py]}
