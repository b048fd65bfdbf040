"""Calls execute(inputs) in the file that the argument names, and prints the result as JSON."""

from __future__ import annotations

import importlib.machinery
import importlib.util
import json
import os
import sys
from collections.abc import Awaitable


def call(path: str, inputs: object) -> object:
    folder, file = os.path.split(path)
    sys.path[0], sys.argv = folder, [path]
    name = os.path.splitext(file)[0]
    loader = importlib.machinery.SourceFileLoader(name, path)
    spec = importlib.machinery.ModuleSpec(name, loader, origin=path)
    spec.has_location = True
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        loader.exec_module(module)
    except (Exception, SystemExit) as error:  # noqa: BLE001 - each is reported
        return report("crashed", error, path)
    if not callable(getattr(module, "execute", None)):
        return failure("misconfigured", f"{file} defines no execute(inputs)")
    result = module.execute(inputs)
    if not isinstance(result, Awaitable):
        return result

    import asyncio  # slow to import, and seldom needed

    async def awaited() -> object:
        return await result

    return asyncio.run(awaited())


def failure(kind: str, message: str) -> object:
    return {"status": "error", "error": {"kind": kind, "message": message}}


def describe(error: BaseException, folder: str) -> str:
    """Names the exception, and the last place in the skill's own code that it passed."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.filename, frame.lineno) for frame in frames]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    message = f"{type(error).__name__}: {error}"
    for file, line in reversed(places):
        if file.startswith(folder + os.sep) and "site-packages" not in file:
            return f"{message} ({os.path.relpath(file, folder)}:{line})"
    return message


def report(kind: str, error: BaseException, path: str) -> object:
    sys.excepthook(type(error), error, error.__traceback__)
    return failure(kind, describe(error, os.path.dirname(path)))


def main() -> None:
    path = sys.argv[1]
    # What the skill or its children print goes to standard error, not into the result.
    results = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)
    try:
        result = call(path, json.load(sys.stdin))
    except (ImportError, NameError) as error:  # the code is at fault, on any input
        result = report("crashed", error, path)
    except (Exception, SystemExit) as error:  # noqa: BLE001 - each is reported
        result = report("skill_error", error, path)
    try:
        text = json.dumps(result, allow_nan=False)
    except (TypeError, ValueError) as error:
        text = json.dumps(failure("malformed", f"the result is not JSON: {error}"))
    with results:
        results.write(text)


if __name__ == "__main__":
    main()
