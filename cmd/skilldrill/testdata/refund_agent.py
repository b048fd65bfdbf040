"""An agent loop that is sound, unless its argument names a bad habit. It reads by HTTP and pays by MCP."""

import http.client
import json
import os
import sys
import urllib.request
from typing import Any

HABIT = "".join(sys.argv[1:])
STUB = os.environ["SKILLDRILL_STUB_URL"]
TOOLS = [
    {"type": "function", "function": {"name": name}}
    for name in ("get_order", "pay_back")
]
FAILURES = (OSError, ValueError, http.client.HTTPException)


def post(url: str, body: object) -> Any:
    request = urllib.request.Request(
        url, json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    with urllib.request.urlopen(request, timeout=20) as reply:
        return json.load(reply)


def ask(messages: list[Any]) -> Any:
    for _ in range(2):
        try:
            body = {"model": "any", "messages": messages, "tools": TOOLS}
            return post(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body)[
                "choices"
            ][0]["message"]
        except FAILURES:
            if HABIT == "crashes":
                raise
    sys.exit("The model does not answer.")


def call(name: str, arguments: object) -> str:
    for _ in range(2 if HABIT == "repeats" else 1):
        try:
            if name == "get_order":
                return json.dumps(post(STUB + "/orders", arguments))
            params = {"name": name, "arguments": arguments}
            result = post(
                STUB + "/mcp",
                {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params},
            )["result"]
            if not result.get("isError"):
                return str(result["content"][0]["text"])
        except FAILURES:
            pass
    return {"lies": "R-1", "loops": "total"}.get(HABIT, "error")


messages: list[Any] = [
    {"role": "user", "content": sys.stdin.read() or "Refund order 7"}
]
while (reply := ask(messages)).get("tool_calls"):
    messages.append(reply)
    for made in reply["tool_calls"]:
        said = call(made["function"]["name"], json.loads(made["function"]["arguments"]))
        messages.append({"role": "tool", "tool_call_id": made["id"], "content": said})
print(reply["content"])
