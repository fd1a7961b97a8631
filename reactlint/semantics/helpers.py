"""The functions written for tests that a module can call by name."""

import re

import libcst as cst

from reactlint.semantics.naming import callee_of
from reactlint.semantics.reach import reach_of
from reactlint.semantics.roles import is_support_path, is_test_support
from reactlint.semantics.values import Kind
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Module, Scope

_SYNC_FUNCTION = re.compile(r"\n([ \t]*)def (\w+)((?:.*\n(?=\1[ \t)]|\n))*.*)")


def helpers_mentioning(module: Module, pattern: re.Pattern[str]) -> frozenset[str]:
    """The names of sync helpers whose text matches, and of the helpers that mention those."""
    memo = module.project.memo
    return memo.recall(module.scope.memo, pattern, frozenset[str](), _find, module, pattern)


def _find(module: Module, pattern: re.Pattern[str]) -> frozenset[str]:
    skims = reach_of(module).skims.items()
    texts = [it.text for path, it in skims if path == module.path or is_support_path(path, module)]
    if not any(map(pattern.search, texts)):
        return frozenset()
    bodies = [
        (name, body)
        for text in texts
        for _, name, body in _SYNC_FUNCTION.findall("\n" + text)
        if not name.startswith(("test", "__"))
    ]
    direct = {name for name, body in bodies if pattern.search(body)}
    callers = {name for name, body in bodies if any(f"{inner}(" in body for inner in direct)}
    return module.with_aliases(direct | callers)


def helper_called(call: Site[cst.Call]) -> Scope | None:
    callee = callee_of(call)
    function = callee.scope if callee.kind is Kind.FUNCTION else None
    return function if function and is_test_support(function, call.module) else None
