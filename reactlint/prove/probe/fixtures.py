"""Report the fixtures that have a teardown to run, and those that tests share."""

from __future__ import annotations

import inspect
from collections.abc import Generator, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any
from unittest import SkipTest

import pytest

from .events import TEARDOWN, Events
from .failures import Interrupted
from .files import FileWatch
from .phases import Phases

# The fixtures of these packages hold nothing that outlasts the process.
_HARMLESS_PACKAGES = ("_pytest", "pytest_asyncio", "anyio")
_UNITTEST_HOOKS = ("setUp", "asyncSetUp", "tearDown", "asyncTearDown", "tearDownClass")


class Fixtures:
    def __init__(self, events: Events, phases: Phases) -> None:
        self._events, self._phases = events, phases
        self._shared: dict[Any, int] = {}
        self._owed: set[Any] = set()
        self._files = FileWatch()
        self._phase_before = TEARDOWN
        self.shared_in_set_up = 0
        """How many fixtures that outlive the test are being set up at this moment."""

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, None]:
        start, is_shared = self._events.now(), fixturedef.scope != "function"
        name = f"the fixture `{fixturedef.argname}`"
        if _has_teardown(fixturedef):
            self._owed.add(fixturedef)
            self._events.send("owed", key=id(fixturedef), name=name, is_set_up=False)
            first_change = self._files.start()
        self.shared_in_set_up += is_shared
        result = yield
        self.shared_in_set_up -= is_shared
        if fixturedef in self._owed:
            self._files.stop()
            if result.excinfo and not issubclass(result.excinfo[0], pytest.skip.Exception):
                self._report_changed_files(name, first_change)
            self._events.send("owed", key=id(fixturedef), name=name, is_set_up=True)
            # Finalizers run in reverse, so this one comes just before the fixture's own.
            request.addfinalizer(partial(self._announce_teardown, name))
        if is_shared:
            number = self._shared.setdefault(fixturedef, len(self._shared))
            self._events.send("shared", fixture=number, start=start)

    def _report_changed_files(self, name: str, first_change: int) -> None:
        """After a failed set-up, another run could overwrite the backup that this one made."""
        for path in self._files.changed[first_change:][:1]:
            self._events.send("unrestored", name=name, file=path)

    def _announce_teardown(self, name: str) -> None:
        # A fixture whose parameter changes is torn down in the set-up of the next test.
        self._phase_before = self._phases.current
        self._phases.enter(TEARDOWN, name)

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        if fixturedef in self._owed:
            self._owed.remove(fixturedef)
            self._events.send("settled", key=id(fixturedef))
            self._phases.enter(self._phase_before)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_call(self, item: Any) -> Generator[None, Any, None]:
        """Treat the set-up and teardown methods of a unittest class as one fixture."""
        cls = getattr(item, "cls", None)
        hooks = (getattr(cls, name, None) for name in _UNITTEST_HOOKS)
        if cls and any(hook and not hook.__module__.startswith("unittest.") for hook in hooks):
            name = f"the class `{cls.__name__}`"
            self._events.send("owed", key=id(item), name=name, is_set_up=True)
            self._phases.around_set_up = partial(self._watching_set_up, name)
        result = yield
        self._phases.around_set_up = nullcontext
        if not (result.excinfo and issubclass(result.excinfo[0], KeyboardInterrupt)):
            self._events.send("settled", key=id(item))
        used = [
            number
            for fixture, number in self._shared.items()
            if fixture.argname in getattr(item, "fixturenames", ()) and fixture.cached_result
        ]
        self._events.send("called", fixtures=used)

    @contextmanager
    def _watching_set_up(self, name: str) -> Iterator[None]:
        first_change = self._files.start()
        try:
            yield
        except (Exception, Interrupted) as error:
            if not isinstance(error, SkipTest):
                self._report_changed_files(name, first_change)
            raise
        finally:
            self._files.stop()


def _has_teardown(fixturedef: Any) -> bool:
    """Return True if the fixture yields or registers a finalizer."""
    function = inspect.unwrap(fixturedef.func)
    if str(getattr(function, "__module__", "")).partition(".")[0] in _HARMLESS_PACKAGES:
        return "xunit" in fixturedef.argname  # It stands for `teardown_module` and its kin.
    names = getattr(getattr(function, "__code__", None), "co_names", ())
    yields = inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function)
    return yields or "addfinalizer" in names
