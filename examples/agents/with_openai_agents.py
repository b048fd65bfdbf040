"""Answer the request on standard input, with the OpenAI Agents SDK."""

import argparse
import asyncio
import sys

import shop
from agents import Agent, Runner, function_tool, set_default_openai_api


async def answer(request: str, model: str, stream: bool) -> str:
    """Run the agent to its end."""
    agent = Agent(
        name="support",
        model=model,
        instructions=shop.INSTRUCTIONS,
        tools=[
            function_tool(shop.track_order),
            function_tool(shop.refund_order),
            function_tool(shop.opening_hours),
        ],
    )
    if not stream:
        return str((await Runner.run(agent, request)).final_output)
    run = Runner.run_streamed(agent, request)
    async for event in run.stream_events():
        if event.type == "run_item_stream_event":
            print(event.name, file=sys.stderr)
    return str(run.final_output)


def main() -> None:
    """Print the answer."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="gpt-4.1-mini")
    parser.add_argument("--chat", action="store_true", help="use chat completions")
    parser.add_argument("--stream", action="store_true", help="show progress")
    args = parser.parse_args()
    if args.chat:
        set_default_openai_api("chat_completions")
    print(asyncio.run(answer(sys.stdin.read(), args.model, args.stream)))


if __name__ == "__main__":
    main()
