"""Assertions, in every style."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import flow
from reactlint.analysis.roles import is_test_support
from reactlint.inference.infer import value_of
from reactlint.inference.members import member
from reactlint.inference.naming import called_name, callee_of, constant, is_named
from reactlint.inference.values import AWAITABLE, Kind
from reactlint.syntax.site import Site, argument, calls_in, dotted, last_name, receiver
from reactlint.syntax.tree import Scope, Statement

STREAM_TERMINALS = ("emit", "match", "be", "complete", "not_emit", "error")
RAISES = ("raises", "assertRaises", "assertRaisesRegex", "RaisesGroup")
_CHECKING_NAME = re.compile("assert|check|ensure|expect|should|validate|verify")


class Style(Enum):
    ASSERT = auto()
    """`assert`, `self.assertEqual`, a mock's assertion, or a function named like one."""
    FAIL = auto()
    """Fails whenever it is reached: `assert False`, `self.fail()`, `pytest.fail()`."""
    RAISES = auto()
    STREAM = auto()
    HELPER = auto()


class Check(NamedTuple):
    site: Site[Any]
    style: Style
    raises_assertion_error: bool = True
    """pytest's own failures are not even an `Exception`."""

    @property
    def statement(self) -> Statement:
        return self.site.statement


class StreamCheck(NamedTuple):
    stream: Site[Any] | None
    terminal: str
    """Empty for a chain that stops short."""


def stream_check(site: Site[Any]) -> StreamCheck | None:
    """For the last call of `should(x).within(1).emit()` or of `x.should().emit()`."""
    terminal = last_name(site.node) if last_name(site.node) in STREAM_TERMINALS else ""
    link = receiver(site) if terminal and type(site.node) is cst.Call else site
    while link:
        if type(link.node) is cst.Name:
            link = value_of(link).site
        if link is None or type(link.node) is not cst.Call:
            break
        name = last_name(link.node)
        if name == "within":
            link = receiver(link)
        elif name == "should" and not link.node.args and receiver(link):
            return StreamCheck(receiver(link), terminal)
        elif "should" in site.module.words and called_name(link) == "reactlint.testing.should":
            return StreamCheck(argument(link, 0, "stream"), terminal)
        else:
            break
    return None


def is_async_assertion(call: Site[cst.Call]) -> bool:
    """Playwright's async `expect`, or a function listed in `async-assertions`."""
    subject = receiver(call)
    if subject and last_name(call.node).startswith(("to_", "not_to_")):
        made = value_of(subject).site
        if made and called_name(made) == "playwright.async_api.expect":
            return True
    listed = call.module.project.settings.async_assertions
    return bool(listed) and is_named(callee_of(call), listed, call.module)


def check_at(call: Site[cst.Call]) -> Check | None:
    name = last_name(call.node)
    if name in RAISES or name == "fail":
        is_pytest = called_name(call).startswith("pytest.")
        if is_pytest or dotted(call.node.func).startswith(("self.", "cls.")):
            return Check(call, Style.FAIL if name == "fail" else Style.RAISES, not is_pytest)
    if name.lstrip("_").startswith("assert"):
        is_tripwire = name == "assertTrue" and constant(argument(call, 0)) is False
        return Check(call, Style.FAIL if is_tripwire else Style.ASSERT)
    if name in STREAM_TERMINALS and stream_check(call):
        return Check(call, Style.STREAM)
    if is_async_assertion(call):
        return Check(call, Style.ASSERT)
    inner = check_behind(call) if 0 < len(dotted(call.node.func).split(".")) <= 3 else None
    return Check(call, Style.HELPER, inner.raises_assertion_error) if inner else None


def check_behind(call: Site[cst.Call]) -> Check | None:
    """The first assertion in the test helper that a call runs."""
    callee = callee_of(call)
    function = callee.scope if callee.kind in (Kind.FUNCTION, Kind.CALLABLE) else None
    if function is None or not is_test_support(function, call.module):
        return None
    # A product's own testing module also asserts its invariants.
    home = function.module
    is_shipped = home.path != call.module.path and not home.project.is_test_code(home.path)
    if (
        is_shipped
        and function.parent is not home.scope
        and not _CHECKING_NAME.search(function.name)
    ):
        return None
    return first_check(function)


def first_check(function: Scope) -> Check | None:
    return function.module.project.memo.recall(function.memo, first_check, None, _first, function)


def _first(function: Scope) -> Check | None:
    asserts_first = sorted(function.statements, key=lambda line: line.keyword != "assert")
    return next((it for it in checks_among(asserts_first) if not only_narrows_a_type(it)), None)


def only_narrows_a_type(check: Check) -> bool:
    """`assert x is not None` and `assert isinstance(x, T)`, as written for a type checker."""
    match check.site.node:
        case cst.Assert(test=cst.Call(func=cst.Name("isinstance"))):
            return True
        case cst.Assert(test=cst.Comparison(left, [cst.ComparisonTarget(cst.IsNot(), right)])):
            return bool(dotted(left)) and dotted(right) == "None"
    return False


def checks_in(statement: Statement) -> list[Check]:
    if statement.keyword == "assert" and isinstance(node := statement.tree.root, cst.Assert):
        test = node.test
        never_holds = dotted(test) == "False" or (type(test) is cst.Integer and test.value == "0")
        return [Check(statement.site, Style.FAIL if never_holds else Style.ASSERT)]
    if statement.keyword == "raise":
        return [Check(statement.site, Style.FAIL)] if "AssertionError" in statement.code else []
    if "(" not in statement.code:
        return []
    memo, key = statement.module.project.memo, (checks_in, statement)
    return memo.recall(statement.scope.memo, key, [], _calls_that_check, statement)


def _calls_that_check(statement: Statement) -> list[Check]:
    return [check for call in calls_in(statement) if (check := check_at(call))]


def checks_among(statements: Iterable[Statement]) -> Iterator[Check]:
    for statement in statements:
        yield from checks_in(statement)


def can_fail(statements: Iterable[Statement]) -> bool:
    """Whether any of them asserts or raises."""
    return any(statement.keyword == "raise" or checks_in(statement) for statement in statements)


def needs_awaiting(call: Site[cst.Call]) -> bool:
    """Whether a chain is a stream assertion, and not a project's own synchronous `should()`."""
    value = value_of(call)
    return not value.is_known or value.kind in AWAITABLE or _starts_async_chain(call)


def _starts_async_chain(call: Site[cst.Call]) -> bool:
    finishers = (member(value_of(call), name).scope for name in STREAM_TERMINALS)
    return any(finisher and finisher.is_async for finisher in finishers)


def is_asserted_later(names: set[str], statement: Statement) -> bool:
    """Whether one of the variables, or something made from it, is in a later assertion."""
    for line in flow.after(statement):
        if flow.shares_variable(line, names):
            if checks_in(line):
                return True
            names = names | flow.assigned_names(line)
    return False
