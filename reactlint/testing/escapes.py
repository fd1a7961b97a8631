"""Catch the ways out of a wait that Python reports to nobody."""

import ast
import linecache
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from opcode import opname
from types import CodeType, FrameType


def calling_code() -> CodeType:
    """That of the nearest function outside this package."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame.f_code


class MustBeUsed:
    """Fails the function that makes one and drops it."""

    _is_used = False
    _how_to_use: str

    def __init__(self) -> None:
        self._owner = calling_code()

    def __del__(self) -> None:
        if not self._is_used:
            fail_on_return(self._owner, RuntimeError(f"nothing was checked: {self._how_to_use}"))

    def __bool__(self) -> bool:
        self._is_used = True
        raise TypeError(f"this is no condition: {self._how_to_use}")


def fail_on_return(owner: CodeType, error: Exception) -> None:
    """For `__del__`, which cannot raise: the owner, who dropped the object, raises as it returns.

    A profile function is the one hook that sees a return and leaves coverage and debuggers alone.
    If that is taken, or the owner has returned already, a warning is all that is left.
    """
    frame = sys._getframe(1).f_back
    if frame is None or frame.f_code is not owner or sys.getprofile():
        warnings.warn(str(error), RuntimeWarning, stacklevel=3)
        return

    def raise_on_return(current: FrameType, event: str, _: object) -> None:
        __tracebackhide__ = True
        if current is not frame or event != "return":
            return
        instruction = opname[owner.co_code[current.f_lasti]]
        if instruction not in ("YIELD_VALUE", "RESUME"):  # Else it is only suspended.
            sys.setprofile(None)
            if instruction.startswith("RETURN"):  # Else it is raising an error of its own.
                raise error

    sys.setprofile(raise_on_return)


def refuse_continue(frame: FrameType) -> None:
    """For `__enter__`: to `__exit__`, a block left by `continue` looks like one that passed."""
    if frame.f_lineno in _headers_of_continuing_blocks(frame.f_code.co_filename):
        raise RuntimeError(
            "`continue` under `with attempt:` would count as a pass; assert the condition instead"
        )


@cache
def _headers_of_continuing_blocks(path: str) -> frozenset[int]:
    source = "".join(linecache.getlines(path))
    lines: set[int] = set()
    if "continue" in source:
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.With) and any(_continues(node)):
                    lines.update(range(node.lineno, node.body[0].lineno))
    return frozenset(lines)


def _continues(node: ast.AST) -> Iterator[ast.Continue]:
    """Those that belong to a loop around the node."""
    if isinstance(node, ast.Continue):
        yield node
    is_loop = isinstance(node, ast.For | ast.AsyncFor | ast.While)
    for child in getattr(node, "orelse", ()) if is_loop else ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _continues(child)
