"""Assertions, in every style."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import count
from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import flow, vocabulary
from reactlint.analysis.helpers import is_test_support
from reactlint.base import limits
from reactlint.base.query import query
from reactlint.inference import called_name, callee_of, constant, is_named, value_of
from reactlint.syntax.nodes import NOT_CONSTANT, dotted, last_name, literal_value
from reactlint.syntax.site import Site, argument, calls_in, receiver
from reactlint.syntax.tree import Scope, Statement

WAIT_HELPERS = ("until", "eventually", "consistently")
RAISES = ("raises", "assertRaises", "assertRaisesRegex", "RaisesGroup")
_EXITS = ("sys.exit", "os._exit", "builtins.exit", "pytest.exit")


class Style(Enum):
    ASSERT = auto()
    """`assert`, `self.assertEqual`, a mock's assertion, or a function named like one."""
    FAIL = auto()
    """Fails whenever it is reached: `assert False`, `self.fail()`, `pytest.fail()`."""
    RAISES = auto()
    STREAM = auto()
    """`should(stream).emit()` and its kin."""
    AWAITED = auto()
    """`until`, Playwright's async `expect`, or a function listed in `async-assertions`."""
    HELPER = auto()


class Check(NamedTuple):
    site: Site[Any]
    style: Style
    raises_assertion_error: bool = True
    """pytest's own failures are not even an `Exception`."""

    @property
    def statement(self) -> Statement:
        return self.site.statement

    @property
    def only_narrows_a_type(self) -> bool:
        """Whether it has the form of `assert x is not None` or `assert isinstance(x, T)`."""
        parts = list(_narrowed_by(self.site))
        return bool(parts) and all(path and is_exact for path, is_exact in parts)

    @property
    def behind(self) -> "Check | None":
        """The first assertion in the test helper that it calls."""
        return _check_behind(self.site) if type(self.site.node) is cst.Call else None


class StreamCheck(NamedTuple):
    stream: Site[Any] | None
    terminal: str
    """Empty for a chain that stops short."""


def stream_check(site: Site[Any]) -> StreamCheck | None:
    """For the last call of `should(x).within(1).emit()` or of `x.should().emit()`."""
    terminal = last_name(site.node) if last_name(site.node) in vocabulary.STREAM_TERMINALS else ""
    link = receiver(site) if terminal and type(site.node) is cst.Call else site
    for _ in limits.TRAIL.first(count()):
        if link and type(link.node) is cst.Name:
            link = value_of(link).site
        if link is None or type(link.node) is not cst.Call:
            break
        name = last_name(link.node)
        if name == "within":
            link = receiver(link)
        elif name == "should" and not link.node.args and receiver(link):
            return StreamCheck(receiver(link), terminal)
        elif site.module.has_word("should") and called_name(link) == "reactlint.testing.should":
            return StreamCheck(argument(link, 0, "stream"), terminal)
        else:
            break
    return None


def wait_helper_at(call: Site[Any]) -> str:
    """`until`, `eventually` or `consistently`, for a call of that one of `reactlint.testing`."""
    may_be_one = last_name(call.node) in call.module.with_aliases(WAIT_HELPERS)
    package, _, name = called_name(call).rpartition(".") if may_be_one else ("", "", "")
    return name if package == "reactlint.testing" and name in WAIT_HELPERS else ""


def _is_async_assertion(call: Site[cst.Call]) -> bool:
    if wait_helper_at(call) == "until":
        return True
    subject = receiver(call)
    if subject and last_name(call.node).startswith(("to_", "not_to_")):
        made = value_of(subject).site
        if made and called_name(made) == "playwright.async_api.expect":
            return True
    listed = call.module.project.settings.async_assertions
    return bool(listed) and is_named(callee_of(call), listed, call.module)


def check_at(call: Site[cst.Call]) -> Check | None:
    """The check that a call makes."""
    name = last_name(call.node)
    if name in RAISES or name == "fail":
        is_pytest = called_name(call).startswith("pytest.")
        if is_pytest or dotted(call.node.func).startswith(("self.", "cls.")):
            return Check(call, Style.FAIL if name == "fail" else Style.RAISES, not is_pytest)
    if (
        name in ("exit", "_exit")
        and called_name(call) in _EXITS
        and constant(argument(call, 0)) not in (0, None)
    ):
        return Check(call, Style.FAIL, raises_assertion_error=False) if call.node.args else None
    if _is_async_assertion(call):
        return Check(call, Style.AWAITED)
    if vocabulary.words_of(name)[:1] == ("assert",):
        is_tripwire = _is_a_tripwire(call)
        return Check(call, Style.FAIL if is_tripwire else Style.ASSERT)
    if name in vocabulary.STREAM_TERMINALS and stream_check(call):
        return Check(call, Style.STREAM)
    inner = _check_behind(call) if dotted(call.node.func).count(".") <= 2 else None
    return Check(call, Style.HELPER, inner.raises_assertion_error) if inner else None


def _is_a_tripwire(call: Site[cst.Call]) -> bool:
    """`assertTrue(False)`, or `assertEqual` of two literals that differ."""
    name, given = last_name(call.node), [literal_value(it.value) for it in call.node.args[:2]]
    if name == "assertEqual":
        return len(given) == 2 and NOT_CONSTANT not in given and given[0] != given[1]
    return name == "assertTrue" and constant(argument(call, 0)) is False


def _check_behind(call: Site[Any]) -> Check | None:
    function = callee_of(call).function
    if function is None or not is_test_support(function, call.module):
        return None
    # A product's own testing module also asserts its invariants.
    home = function.module
    is_shipped = home.path != call.module.path and not home.project.is_test_code(home.path)
    if (
        is_shipped
        and function.parent is not home.scope
        and function.name not in vocabulary.CHECKING
    ):
        return None
    return _first_check(function)


@query(on_cycle=None)
def _first_check(function: Scope) -> Check | None:
    asserts_first = sorted(function.statements, key=lambda line: line.keyword != "assert")
    return next((it for it in checks_among(asserts_first) if not it.only_narrows_a_type), None)


@query(on_cycle=[])
def checks_in(statement: Statement) -> list[Check]:
    """The assertions that a statement makes, itself or through a test helper.

    One that only narrows a type for the code after it is none.
    """
    match statement.node if statement.keyword in ("assert", "raise") else None:
        case cst.Assert(test=test):
            never_holds = literal_value(test) in (False, 0)
            style = Style.FAIL if never_holds else Style.ASSERT
            return [] if _serves_a_type_checker(statement) else [Check(Site.of(statement), style)]
        case cst.Raise(exc=error):
            fails = last_name(error) == "AssertionError"
            return [Check(Site.of(statement), Style.FAIL)] if fails else []
    return [check for call in calls_in(statement) if (check := check_at(call))]


def _narrowed_by(site: Site[Any]) -> Iterator[tuple[str, bool]]:
    """For each part, the path that it may narrow, and whether that is all that it can be for."""
    match site.node:
        case cst.Assert(test=test):
            yield from _narrowed_by(site.at(test))
        case cst.BooleanOperation(left, cst.And(), right):
            yield from (part for side in (left, right) for part in _narrowed_by(site.at(side)))
        case cst.Call(cst.Name("isinstance"), [subject, _]):
            yield dotted(subject.value), True
        case cst.Comparison(left, [cst.ComparisonTarget(cst.IsNot(), cst.Name("None"))]):
            yield dotted(left), True
        case _:
            yield site.path, False


def _serves_a_type_checker(assertion: Statement) -> bool:
    """It only narrows what the code then goes on to use."""
    parts = _narrowed_by(Site.of(assertion))
    return all(path and _is_used_after(assertion, path, is_exact) for path, is_exact in parts)


def _is_used_after(assertion: Statement, path: str, in_any_way: bool) -> bool:
    later = (line for line in flow.after(assertion) if path in line.code)
    for line in later:
        for use in Site.of(line).find(cst.Attribute if "." in path else cst.Name):
            outer = use.parent.node if use.path == path and use.parent else None
            is_opened = isinstance(outer, cst.Attribute | cst.Subscript | cst.For)
            if is_opened or (outer and in_any_way and line.keyword != "assert"):
                return True
    return False


def checks_among(statements: Iterable[Statement]) -> Iterator[Check]:
    """Those of several statements, in order."""
    for statement in statements:
        yield from checks_in(statement)


def can_fail(statements: Iterable[Statement]) -> bool:
    """Whether any of them asserts or raises."""
    return any(statement.keyword == "raise" or checks_in(statement) for statement in statements)


def is_asserted_later(variables: frozenset[str], statement: Statement) -> bool:
    """Whether one of the variables, or something made from it, is in a later assertion."""
    return any(map(checks_in, flow.leads_to(statement, variables)))
