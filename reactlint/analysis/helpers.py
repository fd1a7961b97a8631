"""The functions written for tests that a module can call by name."""

import re
from functools import lru_cache

import libcst as cst

from reactlint.analysis.reach import Closure, Helper, reach_of
from reactlint.analysis.roles import is_support_path, is_test_support
from reactlint.inference.naming import callee_of
from reactlint.inference.values import Kind
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Module, Scope


def helpers_mentioning(
    module: Module, pattern: re.Pattern[str], *, is_async: bool
) -> frozenset[str]:
    """The names of the helpers whose text matches, and of the helpers that call those."""
    memo, key = module.project.memo, (pattern, is_async)
    return memo.recall(module.scope.memo, key, frozenset[str](), _find, module, pattern, is_async)


def _find(module: Module, pattern: re.Pattern[str], is_async: bool) -> frozenset[str]:
    own, *imported = reach_of(module)
    helpers = [it for closure in imported for it in _shared_helpers(closure, module)]
    usable = {
        it for it in (*helpers, *own.skims[module.path].helpers) if is_async or not it.is_async
    }
    direct = {it.name for it in usable if _matches(pattern, it.text)}
    named = (it for it in usable if it.is_async == is_async and it.name in module.words)
    callers = {it.name for it in named if direct and not direct.isdisjoint(_calls_in(it.text))}
    return module.with_aliases(direct | callers)


def _shared_helpers(closure: Closure, module: Module) -> list[Helper]:
    return module.project.memo.recall(
        closure.memo, _skim_helpers, [], _skim_helpers, closure, module
    )


def _skim_helpers(closure: Closure, module: Module) -> list[Helper]:
    skims = (skim for path, skim in closure.skims.items() if is_support_path(path, module))
    return [helper for skim in skims for helper in skim.helpers]


@lru_cache(maxsize=4096)
def _matches(pattern: re.Pattern[str], body: str) -> bool:
    return pattern.search(body) is not None


@lru_cache(maxsize=4096)
def _calls_in(body: str) -> frozenset[str]:
    return frozenset(re.findall(r"\b(\w++)\(", body))


def helper_called(call: Site[cst.Call]) -> Scope | None:
    callee = callee_of(call)
    function = callee.scope if callee.kind is Kind.FUNCTION else None
    return function if function and is_test_support(function, call.module) else None
