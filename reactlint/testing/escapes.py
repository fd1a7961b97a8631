"""Fail a test that drops a wait or leaves it early, which Python itself reports to nobody."""

from __future__ import annotations

import dis
import sys
import warnings
from types import CodeType, FrameType

_PACKAGE = __name__.rpartition(".")[0] + "."
# Before Python 3.11, a frame that awaits stands on the constant that precedes `YIELD_FROM`.
_SUSPENDING_INSTRUCTIONS = ("YIELD_VALUE", "RESUME", "YIELD_FROM", "LOAD_CONST")


def calling_code() -> CodeType:
    """Return the code of the nearest caller outside this package."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_PACKAGE):
        frame = frame.f_back
    return frame.f_code


class MustBeUsed:
    """An object that fails the function that creates it and then drops it unused."""

    _is_used = False
    _how_to_use: str

    def __init__(self) -> None:
        self._owner = calling_code()

    def __del__(self) -> None:
        if not self._is_used:
            fail_on_return(self._owner, RuntimeError(f"nothing was checked: {self._how_to_use}"))

    def __bool__(self) -> bool:
        self._is_used = True
        raise TypeError(f"this object cannot be used as a condition: {self._how_to_use}")


def fail_on_return(owner: CodeType, error: Exception) -> None:
    """Raise the error when the owner returns. This is called from `__del__`, which cannot raise.

    A profile function is the only hook that sees a return and leaves coverage and debuggers alone.
    If a profiler is running, or the owner has returned already, the error becomes a warning.
    """
    frame = sys._getframe(1).f_back
    if frame is None or frame.f_code is not owner or sys.getprofile():
        warnings.warn(str(error), RuntimeWarning, stacklevel=3)
        return

    def raise_on_return(current: FrameType, event: str, _: object) -> None:
        __tracebackhide__ = True
        if current is not frame or event != "return":
            return
        # The event also comes when the owner is suspended, or raises an error of its own.
        instruction = dis.opname[owner.co_code[current.f_lasti]]
        if instruction in _SUSPENDING_INSTRUCTIONS:
            return
        sys.setprofile(None)
        if instruction.startswith("RETURN"):
            raise error

    sys.setprofile(raise_on_return)
