"""Reject a `with attempt:` block that can end without checking anything.

To `__exit__`, such a block looks like one whose assertions passed, so we read its source.
"""

from __future__ import annotations

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import cache
from types import FrameType

_CONTINUE = "`continue` under `with attempt:` would count as a pass; assert the condition instead"
_CONDITIONAL_EXIT = (
    "an `if` that ends in `break` or `return` under `with attempt:` checks nothing, because the "
    "attempt also passes when the condition is false; assert the condition instead"
)


def find_mistake(frame: FrameType, *, may_exit_early: bool) -> str | None:
    """Return an error message if the `with` statement that the frame is entering has a mistake."""
    mistake = _mistakes_by_line(frame.f_code.co_filename).get(frame.f_lineno)
    return None if may_exit_early and mistake is _CONDITIONAL_EXIT else mistake


@cache
def _mistakes_by_line(path: str) -> dict[int, str]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.parse("".join(linecache.getlines(path)))
    except (SyntaxError, ValueError):
        return {}
    mistakes = {}
    for block in ast.walk(module):
        if isinstance(block, ast.With):
            mistake = _mistake_in(block)
            if mistake:
                mistakes.update(dict.fromkeys(range(block.lineno, block.body[0].lineno), mistake))
    return mistakes


def _mistake_in(block: ast.With) -> str | None:
    for node in _walk_outside_loops(block):
        if isinstance(node, ast.Continue):
            return _CONTINUE
        if isinstance(node, ast.If) and isinstance(node.body[-1], (ast.Break, ast.Return)):
            exit_line = node.body[-1].end_lineno or 0
            later = (other for other in ast.walk(block) if getattr(other, "lineno", 0) > exit_line)
            if not any(map(_may_decide, later)):
                return _CONDITIONAL_EXIT
    return None


def _walk_outside_loops(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the node and the statements in it, except those in inner loops and functions."""
    yield node
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
        return
    is_loop = isinstance(node, (ast.For, ast.AsyncFor, ast.While))
    for child in getattr(node, "orelse", ()) if is_loop else ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _walk_outside_loops(child)


def _may_decide(node: ast.AST) -> bool:
    """Return True if the node may fail the attempt, or ends it on purpose."""
    if isinstance(node, ast.Call):
        return getattr(node.func, "attr", getattr(node.func, "id", "")) != "sleep"
    return isinstance(node, (ast.Assert, ast.Raise, ast.Return))
