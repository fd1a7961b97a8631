"""Lists the calls that a test makes, in order, through its set-up, its body and its helpers."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis.polls import in_poll, is_polled
from reactlint.analysis.set_up import set_up_of
from reactlint.base import limits
from reactlint.base.query import query
from reactlint.inference import Kind, Value, callee_of, constant, functions, member, value_of
from reactlint.inference.collection import is_test
from reactlint.syntax.nodes import NOT_CONSTANT
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Frame, Site, arguments, calls_in
from reactlint.syntax.tree import Scope, Statement


class _Body(NamedTuple):
    """What runs for one call: a function's statements, or the lambda in one."""

    statements: list[Statement]
    frame: Frame | None
    lambda_: Site[cst.Lambda] | None = None


class Step(NamedTuple):
    """One call on the way through a test."""

    call: Site[cst.Call]
    callee: Value
    through: tuple[Site[cst.Call], ...]
    """The calls of helpers that lead to it, outermost first."""

    @property
    def path(self) -> tuple[Site[cst.Call], ...]:
        return (*self.through, self.call)

    @property
    def is_polled(self) -> bool:
        """Return True if a poll makes the call, or the call is given a function to poll."""
        return any(in_poll(call) or _polled_arguments(call) for call in self.path)

    @property
    def can_be_followed(self) -> bool:
        """Return True if the model can see the calls that the callee makes in turn."""
        has_bodies = bool(_bodies_run_by(self.call))
        return has_bodies and not limits.HELPERS.is_passed_by(len(self.through) + 1)


class Timeline:
    """The steps of one function. A test's set-up comes first."""

    def __init__(self, function: Scope) -> None:
        self._function = function

    def __iter__(self) -> Iterator[Step]:
        return self.following(goes_into=lambda step: True)

    def following(
        self,
        goes_into: Callable[[Step], bool],
        reads: Callable[[Statement], bool] = lambda statement: True,
    ) -> Iterator[Step]:
        """Yield the steps in the callees and statements that the two predicates accept.

        A predicate is asked only after all earlier steps have been yielded.
        """

        def steps(body: _Body, through: tuple[Site[cst.Call], ...]) -> Iterator[Step]:
            for statement in filter(reads, body.statements):
                for call in _calls_at(body.lambda_ or Site.of(statement, body.frame)):
                    step = Step(call, callee_of(call), through)
                    yield step
                    if goes_into(step) and step.can_be_followed:
                        for inner in _bodies_run_by(call):
                            yield from steps(inner, step.path)

        function = self._function
        cls = function.parent if function.parent and function.parent.is_class else None
        for hook in set_up_of(function).before if is_test(function) else ():
            is_method = cls and hook.parent and hook.parent.is_class
            frame = _frame_of(cls, hook) if cls and is_method else None
            yield from steps(_Body(_until_yield(hook), frame), ())
        yield from steps(_Body(_until_yield(function), None), ())


def steps_of(function: Scope) -> Timeline:
    """Return the calls that a function makes, itself or through helpers."""
    return Timeline(function)


@query(on_cycle=None)
def _frame_of(cls: Scope, hook: Scope) -> Frame | None:
    return functions.enter_method(hook, Value(Kind.INSTANCE, functions.full_name(cls), cls))


@query(on_cycle=[])
def _bodies_run_by(call: Site[cst.Call]) -> list[_Body]:
    """Return the body of the callee, or for a poll the bodies of the functions that it tries."""
    callee = callee_of(call)
    if callee.kind is Kind.CLASS:
        callee = member(value_of(call), "__init__")
    polled = [_body_of(value_of(function), None) for function in _polled_arguments(call)]
    bodies = polled or [_body_of(callee, call)]
    return list(filter(None, bodies)) if all(bodies) else []


@query(on_cycle=[])
def _polled_arguments(call: Site[cst.Call]) -> list[Site[Any]]:
    return [given for given in arguments(call) if _may_be_callable(given) and is_polled(given)]


def _may_be_callable(given: Site[Any]) -> bool:
    if not isinstance(given.node, cst.Lambda | cst.Name | cst.Attribute | cst.Call):
        return False
    value = value_of(given)
    is_a_method = value.kind is Kind.EXTERNAL and value.base and value.base.kind is Kind.INSTANCE
    return value.kind in (Kind.FUNCTION, Kind.CALLABLE) or bool(is_a_method)


def _body_of(callee: Value, call: Site[cst.Call] | None) -> _Body | None:
    if lambda_ := callee.lambda_:
        return _Body([lambda_.statement], lambda_.frame, lambda_)
    function = callee.scope if callee.kind is Kind.FUNCTION else None
    if function is None or limits.HELPER_STATEMENTS.is_passed_by(len(function.statements)):
        return None
    frame = functions.enter(callee, call)
    return _Body(_until_yield(function), frame) if frame else None


@query()
def _until_yield(function: Scope) -> list[Statement]:
    """Return the statements that may hold a call, up to the function's first `yield`."""
    last = function.yields[0].index if function.yields else math.inf
    statements = (statement for statement in function.statements if statement.index <= last)
    return [
        statement for statement in statements if "(" in statement.code and not statement.defines
    ]


@query(on_cycle=[])
def _calls_at(site: Site[Any]) -> list[Site[cst.Call]]:
    """Return the calls of a statement or a lambda, innermost first."""
    if any(_is_skipped(block, site.frame) for block in site.statement.ancestors()):
        return []
    is_lambda = type(site.node) is cst.Lambda
    calls = site.find(cst.Call) if is_lambda else calls_in(site.statement, site.frame)
    return sorted(calls, key=lambda call: -sum(1 for _ in call.ancestors()))


def _is_skipped(block: Statement, frame: Frame | None) -> bool:
    """Return True for a handler, and for an arm of `if flag:` that an argument rules out."""
    opener = block.opener
    if frame is None or opener.keyword != "if" or type(opener.node) is not cst.If:
        return block.keyword == "except"
    flag = Site(opener.node.test, opener, frame)
    given = constant(flag) if flag.path in signature(block.scope).parameters else NOT_CONSTANT
    return given is not NOT_CONSTANT and bool(given) != (block is opener)
