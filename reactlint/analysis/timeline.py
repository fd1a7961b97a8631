"""The calls that a test makes, in order: its fixtures, its set-up hooks, its body, its helpers."""

from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from reactlint.analysis.roles import SET_UP_HOOKS
from reactlint.inference import functions, members
from reactlint.inference.fixtures import fixtures_used, is_test
from reactlint.inference.naming import callee_of
from reactlint.inference.values import Frame, Kind, Value
from reactlint.syntax.bindings import bindings
from reactlint.syntax.site import Site, calls_in
from reactlint.syntax.tree import Scope, Statement

_MAX_DEPTH = 3
_MAX_HELPER_STATEMENTS = 40


class Step(NamedTuple):
    call: Site[cst.Call]
    callee: Value
    through: tuple[Site[cst.Call], ...]
    """The calls of helpers that lead to it, outermost first."""

    @property
    def path(self) -> tuple[Site[cst.Call], ...]:
        return (*self.through, self.call)


def set_up_of(test: Scope) -> list[Scope]:
    """The fixtures and hooks that run before a test."""
    if not is_test(test):
        return []
    hooks = []
    owner = test.parent if test.parent and test.parent.is_class else None
    classes = [cls.scope for cls in members.lineage(owner) if cls.scope] if owner else []
    for hook in SET_UP_HOOKS:
        for scope in (*classes, test.module.scope):
            if found := [line.defines for line in bindings(scope).get(hook, ()) if line.defines]:
                hooks.append(found[-1])  # The ones it overrides run through `super()`.
                break
    return [*fixtures_used(test), *hooks]


def steps_before(test: Scope) -> Iterator[Step]:
    for function in set_up_of(test):
        receiver = (
            Value(Kind.INSTANCE, functions.full_name(test.parent), test.parent)
            if test.parent and test.parent.is_class
            else None
        )
        frame = None
        if receiver and function.parent and function.parent.is_class:
            frame = functions.enter_method(function, receiver, None)
        yield from _steps(_until_yield(function), frame, ())


def steps_of(function: Scope) -> Iterator[Step]:
    return _steps(function.statements, None, ())


def _until_yield(function: Scope) -> list[Statement]:
    yields = [line for line in function.mentioning("yield") if line.scope is function]
    return [line for line in function.statements if not yields or line.index <= yields[0].index]


def _steps(
    statements: list[Statement], frame: Frame | None, through: tuple[Site[cst.Call], ...]
) -> Iterator[Step]:
    for statement in statements:
        if any(block.keyword == "except" for block in statement.ancestors()):
            continue
        # Parents are listed first, so backwards an argument comes before its call.
        calls = sorted(
            calls_in(statement, frame), key=lambda call: -sum(1 for _ in call.ancestors())
        )
        for call in calls:
            callee = callee_of(call)
            yield Step(call, callee, through)
            helper = callee.scope if callee.kind is Kind.FUNCTION else None
            if helper and len(through) < _MAX_DEPTH:
                body = _until_yield(helper)
                inner = functions.enter(callee, call)
                if inner and len(body) <= _MAX_HELPER_STATEMENTS:
                    yield from _steps(body, inner, (*through, call))
