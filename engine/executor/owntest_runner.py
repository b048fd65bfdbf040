"""Runs one of a package's own tests, and prints the outcome as a skill would."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import inspect
import json
import os
import re
import runpy
import subprocess
import sys
import unittest
from collections.abc import Callable
from typing import Any

WORK_FOLDER = os.getcwd()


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

    def pytest_pyfunc_call(self, pyfuncitem: Any) -> None:
        # On its own, pytest passes a test that returns False.
        if not inspect.iscoroutinefunction(pyfuncitem.obj):
            pyfuncitem.obj = finished(pyfuncitem.obj)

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


class UnclearResultError(Exception):
    """A self-test returned something that may mean either outcome."""


def result_of(function: Callable[..., object], **fixtures: object) -> object:
    result = function(**fixtures)
    if inspect.iscoroutine(result):
        result = importlib.import_module("asyncio").run(result)
    if result is False or (type(result) is int and result != 0):
        raise AssertionError(f"it returned {result}")
    return result


def finished(function: Callable[..., object]) -> Callable[..., None]:
    @functools.wraps(function)
    def run(**fixtures: object) -> None:
        result_of(function, **fixtures)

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
            result = result_of(getattr(module, start))
            if result not in (None, True, 0):
                raise UnclearResultError(type(result).__name__)
    except SystemExit as end:
        if end.code:
            raise
    tally.passed = 1


def enter_copy(folder: str, place: str) -> None:
    """Lets relative paths find the package's files. New ones go in the work folder."""
    place = os.path.join(WORK_FOLDER, place)
    os.mkdir(place)
    os.chdir(place)
    for name in os.listdir(folder):
        os.symlink(os.path.join(folder, name), name)


def as_script(folder: str, file: str, tally: Tally) -> None:
    enter_copy(folder, "script")  # away from what its test functions left
    variables = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path[:3])}
    ended = subprocess.run(
        [sys.executable, file], env=variables, stderr=subprocess.PIPE, check=False
    )
    if ended.returncode:
        said = ended.stderr.decode(errors="replace").strip().splitlines()[-1:]
        tally.fail("script", ": ".join([f"exit status {ended.returncode}", *said]))
    tally.passed += 1


def test_file(folder: str, file: str, tally: Tally) -> None:
    """Runs a file's test functions, and the file if it is a script that can fail."""
    with open(file, encoding="utf-8-sig", errors="replace") as opened:
        source = opened.read()
    uses_runner = re.search(r"\b(pytest|unittest)\b", source)
    has_tests = uses_runner or re.search(r"(?m)^\s*(async )?def test", source)
    exits = re.search(r"\bexit\(|SystemExit", source)
    checks = exits or re.search(r"(?m)^\s*assert\b", source)
    starts_itself = "__main__" in source or re.search(r"(?m)^assert\b", source)
    if checks and starts_itself and not has_tests:
        as_script(folder, file, tally)
        return
    # On its own, a plain TestCase passes an async test without running it.
    unittest.TestCase._callTestMethod = staticmethod(result_of)  # type: ignore[attr-defined]
    if importlib.util.find_spec("pytest"):
        with_pytest(folder, file, tally)
    else:
        with_unittest(file, tally)
    # Such functions may only count their failures, and leave it to the script to exit.
    calls_runner = re.search(r"\b(pytest|unittest)\.main\(", source)
    if exits and "__main__" in source and not calls_runner and not tally.failures:
        as_script(folder, file, tally)


def outcome(folder: str, file: str, start: str) -> object:
    tally = Tally()
    try:
        if start:
            self_test(file, start, tally)
        else:
            test_file(folder, file, tally)
    except UnclearResultError as kind:
        return failure("misconfigured", f"{start} must return a bool, not a {kind}")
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
    enter_copy(folder, "package")
    sys.path[:1] = [os.path.dirname(file), folder, os.path.join(folder, "src")]
    with results:
        json.dump(outcome(folder, file, start), results)


if __name__ == "__main__":
    main()
