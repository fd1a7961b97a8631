"""What instrumented tests call before each statement: it records it, or forces it to fail."""

from __future__ import annotations

import os
import weakref
from typing import Any

import pytest

from .events import FORCE_ASSERTION, FORCE_PYTEST_FAILURE, PLAIN, Events
from .failures import traceback_of

_MESSAGE = "reactlint forced this check to fail"


class Checks:
    def __init__(self, events: Events) -> None:
        self._events, self._is_forked = events, False
        self._ran: set[int] = set()
        self.begin(None, {"mode": PLAIN, "sites": []})
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=lambda: setattr(self, "_is_forked", True))

    def begin(self, item: Any, trial: dict[str, Any]) -> None:
        bases = {FORCE_ASSERTION: AssertionError, FORCE_PYTEST_FAILURE: pytest.fail.Exception}
        self._forced = set(trial["sites"] if trial["mode"] in bases else ())
        self._base: Any = bases.get(trial["mode"])
        self._error: Any = None
        self._path: list[tuple[str, int]] = []

    def end(self) -> dict[str, Any]:
        error = self._error() if self._error else None
        ran, self._ran, self._forced = self._ran, set(), set()
        return {"ran": list(ran), "failure_path": traceback_of(error) if error else self._path}

    def reach(self, site: int) -> None:
        __tracebackhide__ = True
        if self._is_forked and site not in self._ran:
            self._events.send("ran-in-child", site=site)
        self._ran.add(site)
        if site in self._forced:
            raise self._new_error()

    def _new_error(self) -> BaseException:
        """Return a failure whose traceback is kept, because it ends where it was caught.

        The error itself is not kept: asyncio reports a lost failure only when it is freed.
        """
        path = self._path

        class ForcedFailure(self._base):  # type: ignore[name-defined, misc]
            def __del__(self) -> None:
                path[:] = path or traceback_of(self)

        error = ForcedFailure(_MESSAGE)
        self._error = self._error or weakref.ref(error)
        return error
