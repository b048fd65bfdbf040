"""Answer the request on standard input, with Pydantic AI."""

import argparse
import sys
from collections.abc import AsyncIterable

import shop
from pydantic_ai import Agent, AgentStreamEvent, RunContext


async def show_progress(
    _: RunContext[object], events: AsyncIterable[AgentStreamEvent]
) -> None:
    """Name each event. With a handler, the model's replies are streamed."""
    async for event in events:
        print(event.event_kind, file=sys.stderr)


def main() -> None:
    """Print the answer."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="openai-chat:gpt-4.1-mini")
    parser.add_argument("--stream", action="store_true", help="show progress")
    args = parser.parse_args()
    agent = Agent(
        args.model,
        instructions=shop.INSTRUCTIONS,
        tools=[shop.track_order, shop.refund_order, shop.opening_hours],
        model_settings={"temperature": 0, "max_tokens": 1024},
    )
    handler = show_progress if args.stream else None
    print(agent.run_sync(sys.stdin.read(), event_stream_handler=handler).output)


if __name__ == "__main__":
    main()
