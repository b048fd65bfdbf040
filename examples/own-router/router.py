"""A router for skilldrill to test. Put your own agent in choose()."""

import json
import re
import sys
from typing import TypedDict


class Skill(TypedDict):
    name: str
    description: str


class Turn(TypedDict):
    role: str
    content: str


class Request(TypedDict):
    protocol: int
    id: int
    input: str
    history: list[Turn]
    profile: dict[str, object]
    skills: list[Skill]


class Call(TypedDict):
    skill: str
    arguments: dict[str, object]


def words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{5,}", text.lower()))


def choose(request: Request) -> list[Call]:
    """Pick the skill whose description shares the most words with the input."""
    asked = words(request["input"])
    shared = {
        s["name"]: len(asked & words(s["description"])) for s in request["skills"]
    }
    if not any(shared.values()):
        return []
    order = re.search(r"\d+", request["input"])
    arguments: dict[str, object] = {"order": int(order[0])} if order else {}
    return [{"skill": max(shared, key=shared.__getitem__), "arguments": arguments}]


def main() -> None:
    for line in sys.stdin:
        request: Request = json.loads(line)
        reply = {"protocol": 1, "id": request["id"], "calls": choose(request)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
