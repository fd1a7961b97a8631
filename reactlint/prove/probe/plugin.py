"""Start pytest with the probe's plugins, run the planned trials, and report their outcomes."""

from __future__ import annotations

import atexit
import builtins
import json
import os
import sys
from collections.abc import Generator
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

import pytest

from .bytecode import Bytecode
from .checks import Checks
from .events import CHECKS, EXIT, PLAIN, TEARDOWN, Events
from .failures import message_of, traceback_of
from .fixtures import Fixtures
from .options import NeutralOptions
from .phases import CallPhase, Phases
from .selection import Selection
from .sleeps import SLEEPS, Sleeps
from .sources import substitute

_PLAIN_TRIAL = {"mode": PLAIN, "sites": [], "delay": 0, "place": "", "records_lines": True}


class Instrument(Protocol):
    """Applies one kind of change to a trial, and observes the test."""

    def begin(self, item: Any, trial: dict[str, Any]) -> None: ...

    def end(self) -> dict[str, Any]:
        """Return what was observed."""


def main(bytecode: Bytecode) -> None:
    plan = json.loads(Path(sys.argv[1]).read_bytes())
    events = Events(plan["events"])
    phases = Phases(events, plan["teardown_limit"])
    phases.listen_for_stop()
    events.send("ready")
    selection, fixtures = Selection(plan, events), Fixtures(events, phases)
    sleeps, checks = Sleeps(events), Checks(events)
    vars(builtins).update({SLEEPS: sleeps, CHECKS: checks})
    instruments: list[Instrument] = [sleeps, checks]
    timing = _install_delays(plan, events, phases, fixtures) if plan["largest_delay"] else []
    instruments += timing
    substitute(plan["sources"], bytecode, events)
    plugins = [
        NeutralOptions(plan),
        selection,
        fixtures,
        phases,
        CallPhase(phases),
        *timing,
        Trials(plan, events, selection, instruments),
    ]
    sys.argv[:] = [os.path.join(os.path.dirname(pytest.__file__), "__main__.py"), *plan["argv"]]
    try:
        sys.exit(pytest.main(plan["argv"], plugins=plugins))
    finally:
        # Python now waits for the threads, and then runs the newest atexit handler first.
        atexit.register(phases.enter, TEARDOWN, "an atexit handler")
        phases.enter(EXIT)


def _install_delays(
    plan: dict[str, Any], events: Events, phases: Phases, fixtures: Fixtures
) -> list[Instrument]:
    """Return the instrument for delays, and those that observe a test if they are asked for."""
    # `--checks` has no need to import asyncio.
    from .clocks import replace_clocks
    from .deadlocks import Deadlocks
    from .delays import Delays
    from .participants import ObservedDelays
    from .patches import Patches

    observed = ObservedDelays(plan, events, phases, fixtures) if plan["project_folder"] else None
    delays = observed or Delays(plan, phases, fixtures)
    patches = Patches(delays)
    phases.listeners.append(patches.patch_imported_libraries)
    replace_clocks(delays, patches.sleep)
    if not observed:
        return [delays]
    deadlocks = Deadlocks(events, phases, observed.participants)
    return [delays, observed.lines, observed.participants, deadlocks]


class Trials:
    def __init__(
        self,
        plan: dict[str, Any],
        events: Events,
        selection: Selection,
        instruments: list[Instrument],
    ) -> None:
        self._plan, self._events, self._selection = plan, events, selection
        self._instruments = instruments
        self._working_folder = os.getcwd() + os.sep
        self._is_wanted = True

    def pytest_collection_finish(self) -> None:
        if _can_import(self._plan["wait_helpers"], self._working_folder):
            self._events.send("has-helpers")

    def pytest_internalerror(self) -> None:
        self._events.send("internal-error")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
        position = self._selection.trials.get(item)
        self._is_wanted = position is None or self._events.is_wanted(position)
        if not self._is_wanted:
            yield
            return
        trial = _PLAIN_TRIAL if position is None else self._plan["trials"][position]
        self._events.send("started", test=self._selection.ids.get(item, item.nodeid))
        for instrument in self._instruments:
            instrument.begin(item, trial)
        result = yield
        observed = {key: value for each in self._instruments for key, value in each.end().items()}
        if result.excinfo is None:
            self._events.send("finished", observed=observed)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self) -> None:
        if not self._is_wanted:
            pytest.skip()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        """Report failures here, where the exception is at hand and no plugin has hidden it."""
        result = yield
        if result.excinfo is not None:
            return
        report, error = result.get_result(), call.excinfo.value if call.excinfo else None
        is_strict_pass = report.failed and str(report.longrepr).startswith("[XPASS(strict)]")
        if hasattr(report, "wasxfail") or is_strict_pass:
            if isinstance(error, pytest.xfail.Exception) or not self._plan["judges_xfail"]:
                self._send_outcome("skipped", "it is expected to fail")
            elif error is not None:
                self._send_outcome("failed", call.excinfo.exconly(tryshort=True), error)
        elif report.failed:
            self._send_outcome("failed", message_of(report), error)

    def pytest_runtest_logreport(self, report: Any) -> None:
        """Report skips here, because only now can a subtest be told from its test."""
        if report.skipped and not hasattr(report, "context") and not hasattr(report, "wasxfail"):
            self._send_outcome("skipped", message_of(report))
        elif report.failed and report.when not in ("setup", "call", "teardown"):
            self._send_outcome("failed", message_of(report))  # A forked test has crashed.

    def _send_outcome(self, status: str, message: str, error: BaseException | None = None) -> None:
        frames = [] if error is None else traceback_of(error)
        self._events.send("outcome", status=status, message=message, traceback=frames)


def _can_import(name: str, working_folder: str) -> bool:
    """Return True if plain `pytest`, which leaves the working folder off the path, finds it."""
    path = sys.path[:]
    sys.path[:] = [folder for folder in path if folder != working_folder]
    try:
        return bool(name and find_spec(name))
    except ImportError:
        return False
    finally:
        sys.path[:] = path
