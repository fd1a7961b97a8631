"""The pytest plugin: it runs the planned trials in one process, and reports on them."""

from __future__ import annotations

import builtins
import copy
import json
import os
import sys
from collections.abc import Generator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pytest

from .events import Events
from .sleeps import AS_IS, NAME, Sleeps
from .sources import substitute

_PLAIN_RUN: dict[str, object] = {
    "continue_on_collection_errors": True, "maxfail": 0, "stepwise": False, "lf": False,
    "usepdb": False, "trace": False, "xmlpath": None, "htmlpath": None, "color": "no",
    "numprocesses": 0, "dist": "no", "distload": False, "tx": [], "looponfail": False,
    "reruns": 0, "force_flaky": False, "tbstyle": "line",
}  # fmt: skip


def main() -> None:
    plan = json.loads(Path(sys.argv[1]).read_bytes())
    events = Events(plan["events"])
    sleeps = Sleeps(events)
    setattr(builtins, NAME, sleeps)
    substitute(plan["sources"])
    sys.argv[:] = [os.path.join(os.path.dirname(pytest.__file__), "__main__.py"), *plan["argv"]]
    try:
        sys.exit(pytest.main(plan["argv"], plugins=[Probe(plan, events, sleeps)]))
    finally:
        events.send("over")


class Probe:
    def __init__(self, plan: dict[str, Any], events: Events, sleeps: Sleeps) -> None:
        self._plan, self._events, self._sleeps = plan, events, sleeps
        self._working_folder = os.getcwd() + os.sep
        self._shared: dict[Any, int] = {}
        self._trials: dict[Any, dict[str, Any]] = {}
        self._access = os.access  # Where no test's mock replaces it.

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Generator[None, Any, None]:
        early_config.known_args_namespace.cov_source = []  # pytest-cov starts here, or never.
        early_config._inicache["cache_dir"] = self._plan["cache"]
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: Any) -> Generator[None, Any, None]:
        options = vars(config.option)
        options.update({name: it for name, it in _PLAIN_RUN.items() if name in options})
        if options.get("randomly_seed") in ("default", "last"):
            options["randomly_seed"] = 1
        yield

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_timeout_set_timer(self) -> bool:
        """reactlint keeps the time; a test's own limit has no room for a late sleep."""
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: Any) -> None:
        """pytest ignores no file that it is given, and the user has named only some of these."""
        config, found = session.config, self._plan["found"]
        config.args[:] = [it for it in config.args if not (it in found and _ignores(session, it))]

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            outcome, message = report.outcome, _message(report)
            self._events.send("uncollected", node=report.nodeid, outcome=outcome, message=message)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Generator[None, Any, None]:
        yield
        if self._plan["names"]:
            names = {path: set(words) for path, words in self._plan["names"].items()}
            items[:] = [it for it in items if _goes_by(it, names.get(_file_of(it), set()))]
        else:
            by_id = {item.nodeid: item for item in items}
            for trial in self._plan["trials"]:
                if item := by_id.get(trial["test"]):
                    self._trials[_twin_of(item) if item in self._trials else item] = trial
            items[:] = self._trials

    def pytest_collection_finish(self, session: Any) -> None:
        tests = {item.nodeid: _file_of(item) for item in session.items}
        has_helpers = _can_import(self._plan["wait_helpers"], self._working_folder)
        self._events.send("collected", tests=tests, has_helpers=has_helpers)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
        trial = self._trials.get(item, {})
        self._sleeps.vary(trial.get("sleeps", []), trial.get("mode", AS_IS))
        self._events.send("started", test=item.nodeid)
        result = yield
        if result.excinfo is None:
            self._events.send("finished")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: Any) -> None:
        if item in self._trials and self._access(self._trials[item]["called_off"], os.F_OK):
            pytest.skip()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        start = self._events.now()
        yield
        if fixturedef.scope != "function":
            number = self._shared.setdefault(fixturedef, len(self._shared))
            self._events.send("shared", fixture=number, start=start)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        """Here each attempt shows, before a plugin that reruns a test can hide it."""
        result = yield
        if result.excinfo is None:
            self._note(result.get_result())
        if call.when == "call":
            used = [
                number
                for fixture, number in self._shared.items()
                if fixture.argname in getattr(item, "fixturenames", ()) and fixture.cached_result
            ]
            self._events.send("called", fixtures=used)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:  # A subtest, or a forked test.
            self._note(report)

    def _note(self, report: Any) -> None:
        if report.failed:
            self._events.send("outcome", outcome="failed", message=_message(report))
        elif hasattr(report, "wasxfail"):
            self._events.send("outcome", outcome="skipped", message="it is expected to fail")
        elif report.skipped and not hasattr(report, "context"):
            self._events.send("outcome", outcome="skipped", message=_message(report))


def _twin_of(item: Any) -> Any:
    """To run it once more, with its own fixtures and its own instance of its class."""
    twin = copy.copy(item)
    if getattr(twin, "cls", None):
        vars(twin).pop("_instance", None)
        twin._obj = None
    if hasattr(twin, "_initrequest"):
        twin._initrequest()
    return twin


def _file_of(item: Any) -> str:
    return os.path.relpath(getattr(item, "path", None) or item.fspath, str(item.config.rootpath))


def _goes_by(item: Any, names: set[str]) -> bool:
    """Whether it, what it stands in or inherits from, or one of its fixtures has such a name."""
    nodes = [node.name.partition("[")[0] for node in item.listchain()]
    classes = [cls.__name__ for cls in getattr(getattr(item, "cls", None), "__mro__", ())]
    return not names.isdisjoint(["*", *nodes, *classes, *getattr(item, "fixturenames", ())])


def _ignores(session: Any, file: str) -> bool:
    if pytest.__version__.startswith("6."):
        return False
    path = session.config.rootpath / file
    return any(
        session.gethookproxy(it).pytest_ignore_collect(collection_path=it, config=session.config)
        for it in (path, *path.parents)
        if session.config.rootpath in it.parents
    )


def _can_import(name: str, working_folder: str) -> bool:
    """Also under plain `pytest`, which leaves the working folder off the path."""
    path = sys.path[:]
    sys.path[:] = [it for it in path if it != working_folder]
    try:
        return bool(name and find_spec(name))
    except ImportError:
        return False
    finally:
        sys.path[:] = path


def _message(report: Any) -> str:
    cause = report.longrepr
    if isinstance(cause, tuple):
        return str(cause[2])
    if hasattr(cause, "errorstring"):  # A fixture is missing.
        return str(cause.errorstring).partition("\n")[0]
    crash = getattr(cause, "reprcrash", None)
    # Twisted's failures come as a whole traceback.
    if crash and "Traceback (most recent call last)" not in crash.message:
        return str(crash.message)
    lines = str(crash.message if crash else cause).strip().splitlines()
    return "".join(lines[-1:]).replace("E   ", "", 1)
