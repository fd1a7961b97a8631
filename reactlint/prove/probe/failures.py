"""Describe how a test failed."""

from __future__ import annotations

import traceback
from typing import Any

import pytest


class Interrupted(pytest.fail.Exception):  # type: ignore[name-defined, misc]
    """Ends a test as an ordinary failure, which `except Exception` does not catch.

    KeyboardInterrupt would not do: unittest skips `tearDown` and the cleanups after it.
    """


def message_of(report: Any) -> str:
    """Return the reason why a pytest report failed or was skipped."""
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


def traceback_of(error: BaseException) -> list[tuple[str, int]]:
    """Return the file and line of each frame, outermost first.

    It continues into the first error of a group, and into the cancellation of a hung test.
    """
    frames = [
        (frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    inner = error.__cause__ if isinstance(error, Interrupted) else None
    if type(error).__name__.endswith("ExceptionGroup"):
        inner = next(iter(getattr(error, "exceptions", ())), None)
    return frames + (traceback_of(inner) if inner else [])
