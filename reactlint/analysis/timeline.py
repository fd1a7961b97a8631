"""The calls that a test makes, in order: its fixtures, its set-up hooks, its body, its helpers."""

from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from reactlint.analysis.set_up import set_up_of
from reactlint.base import limits
from reactlint.inference import Kind, Value, callee_of, functions
from reactlint.inference.collection import is_test
from reactlint.syntax.site import Frame, Site, calls_in
from reactlint.syntax.tree import Scope, Statement


class Step(NamedTuple):
    """One call on the way through a test."""

    call: Site[cst.Call]
    callee: Value
    through: tuple[Site[cst.Call], ...]
    """The calls of helpers that lead to it, outermost first."""

    @property
    def path(self) -> tuple[Site[cst.Call], ...]:
        return (*self.through, self.call)


def steps_of(function: Scope) -> Iterator[Step]:
    """The calls that a function makes, itself or through helpers; a test's set-up comes first."""
    cls = function.parent if function.parent and function.parent.is_class else None
    receiver = Value(Kind.INSTANCE, functions.full_name(cls), cls) if cls else None
    for hook in set_up_of(function).before if is_test(function) else ():
        is_method = receiver and hook.parent and hook.parent.is_class
        frame = functions.enter_method(hook, receiver) if receiver and is_method else None
        yield from _steps(_until_yield(hook), frame, ())
    yield from _steps(function.statements, None, ())


def _until_yield(function: Scope) -> list[Statement]:
    yields = function.yields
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
            if helper and not limits.HELPERS.is_passed_by(len(through) + 1):
                body = _until_yield(helper)
                inner = functions.enter(callee, call)
                if inner and not limits.HELPER_STATEMENTS.is_passed_by(len(body)):
                    yield from _steps(body, inner, (*through, call))
