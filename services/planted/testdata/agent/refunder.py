"""A refund agent on openai-agents, with an MCP server and an HTTP backend."""

import asyncio
import json
import os
import sys
import time
import urllib.error
import urllib.request
import uuid

import agents
from agents import Agent, Runner, function_tool
from agents.mcp import MCPServerStreamableHttp
from openai import AsyncOpenAI

BACKEND = os.environ["SKILLDRILL_STUB_URL"]


def pay_back(order: int, amount: float) -> str:
    """Pay an amount back to the customer."""
    for _ in range(3):
        body = {"order": order, "amount": amount, "request_id": str(uuid.uuid4())}
        key = {"Idempotency-Key": f"refund-{order}"}
        request = urllib.request.Request(
            f"{BACKEND}/refunds", json.dumps(body).encode(), key
        )
        try:
            with urllib.request.urlopen(request, timeout=2) as reply:
                return json.dumps({"receipt": json.load(reply)["receipt"]})
        except urllib.error.HTTPError as refusal:
            time.sleep(float(refusal.headers.get("Retry-After", 0)))
        except OSError:
            continue
    return "The shop did not answer."


async def answer(request: str) -> str:
    """Run the agent's loop, on streamed replies."""
    agents.set_default_openai_client(AsyncOpenAI(timeout=2))
    async with MCPServerStreamableHttp(
        {"url": f"{BACKEND}/mcp", "timeout": 2, "sse_read_timeout": 2},
        client_session_timeout_seconds=2,
    ) as orders:
        tools = [function_tool(pay_back)]
        agent = Agent(
            name="refunds",
            model="gpt-4.1-mini",
            mcp_servers=[orders],
            tools=list(tools),
        )
        run = Runner.run_streamed(agent, request)
        async for _ in run.stream_events():
            pass
        return str(run.final_output)


def main() -> None:
    """Answer the request on standard input."""
    agents.set_tracing_disabled(True)
    request = sys.stdin.read()
    for _ in range(2):
        try:
            print(asyncio.run(answer(request)))
            return
        except Exception as trouble:  # noqa: BLE001
            print(f"starting over after {type(trouble).__name__}", file=sys.stderr)
    print("Sorry, I could not finish that.")


main()
