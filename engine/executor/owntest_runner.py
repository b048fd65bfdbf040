"""Runs one of a package's own tests, and prints the outcome as a skill would."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import json
import os
import runpy
import sys
import unittest
from collections.abc import Callable
from typing import Any


class Tally:
    """Counts outcomes. Its pytest_ methods make it a plugin."""

    def __init__(self) -> None:
        self.passed = 0
        self.failures: list[str] = []

    def fail(self, name: str, why: str) -> None:
        lines = why.strip().splitlines() or ["failed"]
        reasons = [line[1:].strip() for line in lines if line.startswith("E ")]
        self.failures.append(f"{name}: {reasons[0] if reasons else lines[-1]}")

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.fail(report.nodeid.split("::")[-1], str(report.longrepr))

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.pytest_collectreport(report)
        self.passed += report.passed and report.when == "call"


def with_pytest(folder: str, file: str, tally: Tally) -> None:
    # Named outright, or pytest would look in the folders above, which are closed.
    names = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
    own = [os.path.join(folder, name) for name in names]
    config = next(filter(os.path.exists, own), os.devnull)
    options = ["-q", "-p", "no:cacheprovider", "-c", config]
    options += ["--rootdir", folder, "--confcutdir", folder, file]
    code = importlib.import_module("pytest").main(options, plugins=[tally])
    if code not in (0, 5) and not tally.failures:  # 5 is "no tests"
        tally.fail("pytest", f"exit status {int(code)}")


def finished(function: Callable[[], object]) -> Callable[[], None]:
    def run() -> None:
        result = function()
        if inspect.iscoroutine(result):
            result = importlib.import_module("asyncio").run(result)
        if result is False or (type(result) is int and result != 0):
            raise AssertionError(f"it returned {result}")

    run.__name__ = function.__name__
    return run


def with_unittest(file: str, tally: Tally) -> None:
    module = importlib.import_module(os.path.basename(file)[: -len(".py")])
    suite = unittest.defaultTestLoader.loadTestsFromModule(module)
    for name, value in vars(module).items():
        if name.startswith("test") and inspect.isfunction(value):
            if inspect.signature(value).parameters:
                raise ModuleNotFoundError(f"{name} takes fixtures", name="pytest")
            suite.addTest(unittest.FunctionTestCase(finished(value)))
        is_class = name.startswith("Test") and inspect.isclass(value)
        if is_class and not issubclass(value, unittest.TestCase):
            raise ModuleNotFoundError(f"{name} is a plain class", name="pytest")
    result = unittest.TestResult()
    suite.run(result)
    for test, why in result.errors + result.failures:
        tally.fail(test.id(), why)
    for test in result.unexpectedSuccesses:
        tally.fail(test.id(), "it was expected to fail")
    tally.passed = result.testsRun - len(result.skipped) - len(result.expectedFailures)


def self_test(file: str, start: str, tally: Tally) -> None:
    """Calls a function of the file, or runs the file with a flag."""
    try:
        if start.startswith("-"):
            sys.argv = [file, start]
            runpy.run_path(file, run_name="__main__")
        else:
            module = importlib.import_module(os.path.basename(file)[: -len(".py")])
            finished(getattr(module, start))()
    except SystemExit as end:
        if end.code:
            raise
    tally.passed = 1


def outcome(folder: str, file: str, start: str) -> object:
    tally = Tally()
    try:
        if start:
            self_test(file, start, tally)
        elif importlib.util.find_spec("pytest"):
            with_pytest(folder, file, tally)
        else:
            with_unittest(file, tally)
    except (Exception, SystemExit) as error:  # noqa: BLE001 - each is reported
        if isinstance(error, ModuleNotFoundError) and error.name == "pytest":
            return failure("misconfigured", f"install pytest to run it: {error}")
        tally.fail(os.path.basename(file), f"{type(error).__name__}: {error}")
    if tally.failures:
        listed = "; ".join(tally.failures)
        return failure("skill_error", f"{len(tally.failures)} failed: {listed}")
    if tally.passed <= 0:
        return failure("skill_error", "no test ran")
    return {"passed": tally.passed}


def failure(kind: str, message: str) -> object:
    return {"status": "error", "error": {"kind": kind, "message": message}}


def main() -> None:
    folder = os.environ["SKILLDRILL_SKILL_DIR"]
    file, start = sys.argv[1:]
    results = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)
    # Relative paths find the package's files, and new files stay in the work folder.
    os.mkdir("package")
    os.chdir("package")
    for name in os.listdir(folder):
        os.symlink(os.path.join(folder, name), name)
    sys.path[:1] = [os.path.dirname(file), folder, os.path.join(folder, "src")]
    with results:
        json.dump(outcome(folder, file, start), results)


if __name__ == "__main__":
    main()
