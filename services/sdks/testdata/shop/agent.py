"""A refund agent that finds orders through an MCP server, and pays through an HTTP backend."""

import asyncio
import json
import os
import sys
import urllib.request

from agents import Agent, Runner, function_tool
from agents.mcp import MCPServerStreamableHttp

BACKEND = os.environ.get("SKILLDRILL_STUB_URL", sys.argv[1])


def pay_back(order: int, amount: float) -> str:
    """Pay an amount back to the customer."""
    body = json.dumps({"order": order, "amount": amount}).encode()
    with urllib.request.urlopen(f"{BACKEND}/refunds", body) as reply:
        return str(reply.read().decode())


async def main() -> None:
    """Answer the request on standard input."""
    async with MCPServerStreamableHttp({"url": f"{BACKEND}/mcp"}) as orders:
        agent = Agent(
            name="refunds",
            model="gpt-4.1-mini",
            mcp_servers=[orders],
            tools=[function_tool(pay_back)],
        )
        print((await Runner.run(agent, sys.stdin.read())).final_output)


asyncio.run(main())
