"""Finds the checks in a statement: assertions in any style, and calls of helpers that assert."""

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
    """The form in which a check is written."""

    ASSERT = auto()
    """`assert`, `self.assertEqual`, a mock's assertion, or a function named like one."""
    FAIL = auto()
    """A check that always fails: `assert False`, `self.fail()`, `pytest.fail()`."""
    RAISES = auto()
    STREAM = auto()
    """`should(stream).emit()` and the other stream assertions."""
    AWAITED = auto()
    """`until`, Playwright's async `expect`, or a function listed in `async-assertions`."""
    HELPER = auto()
    """A call of a test helper that contains a check."""


class Check(NamedTuple):
    """One assertion, in any style."""

    site: Site[Any]
    style: Style
    raises_assertion_error: bool = True
    """This is False for pytest's own failures, which do not derive from `Exception`."""

    @property
    def statement(self) -> Statement:
        return self.site.statement

    @property
    def only_narrows_a_type(self) -> bool:
        """Return True for a check such as `assert x is not None` or `assert isinstance(x, T)`."""
        parts = list(_narrowed_paths(self.site))
        return bool(parts) and all(path and is_exact for path, is_exact in parts)

    @property
    def check_in_helper(self) -> "Check | None":
        """Return the first assertion in the test helper that this check calls, if any."""
        return _check_in_helper(self.site) if type(self.site.node) is cst.Call else None


class StreamCheck(NamedTuple):
    """A `should` chain: the stream that it checks, and the method that ends it."""

    stream: Site[Any] | None
    terminal: str
    """The name of the last method, such as `emit`. It is empty if the chain is unfinished."""


def stream_check(site: Site[Any]) -> StreamCheck | None:
    """Return the chain that ends in this call, such as `should(x).within(1).emit()`."""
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
    """Return the name of the `reactlint.testing` wait that is called here, or an empty string."""
    may_be_one = last_name(call.node) in call.module.with_aliases(WAIT_HELPERS)
    package, _, name = called_name(call).rpartition(".") if may_be_one else ("", "", "")
    return name if package == "reactlint.testing" and name in WAIT_HELPERS else ""


def _is_async_assertion(call: Site[cst.Call]) -> bool:
    if wait_helper_at(call) == "until":
        return True
    subject = receiver(call)
    if subject and last_name(call.node).startswith(("to_", "not_to_")):
        creation = value_of(subject).site
        if creation and called_name(creation) == "playwright.async_api.expect":
            return True
    listed = call.module.project.settings.async_assertions
    return bool(listed) and is_named(callee_of(call), listed, call.module)


def check_at(call: Site[cst.Call]) -> Check | None:
    """Return the check that a call makes, or None if it makes none."""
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
        return Check(call, Style.FAIL if _always_fails(call) else Style.ASSERT)
    if name in vocabulary.STREAM_TERMINALS and stream_check(call):
        return Check(call, Style.STREAM)
    inner = _check_in_helper(call) if dotted(call.node.func).count(".") <= 2 else None
    return Check(call, Style.HELPER, inner.raises_assertion_error) if inner else None


def _always_fails(call: Site[cst.Call]) -> bool:
    """Return True for `assertTrue(False)`, or for `assertEqual` of two literals that differ."""
    name, literals = last_name(call.node), [literal_value(arg.value) for arg in call.node.args[:2]]
    if name == "assertEqual":
        return len(literals) == 2 and NOT_CONSTANT not in literals and literals[0] != literals[1]
    return name == "assertTrue" and constant(argument(call, 0)) is False


def _check_in_helper(call: Site[Any]) -> Check | None:
    """Return the first check in the called function, if that function is a test helper."""
    function = callee_of(call).function
    if function is None or not is_test_support(function, call.module):
        return None
    # The classes in a product's `testing` module also assert their own invariants, so such a
    # method counts only if it is named like a check.
    module = function.module
    is_in_product = module.path != call.module.path and not module.project.is_test_code(module.path)
    if (
        is_in_product
        and function.parent is not module.scope
        and function.name not in vocabulary.CHECKING
    ):
        return None
    return _first_check(function)


@query(on_cycle=None)
def _first_check(function: Scope) -> Check | None:
    asserts_first = sorted(function.statements, key=lambda statement: statement.keyword != "assert")
    return next(
        (check for check in checks_among(asserts_first) if not check.only_narrows_a_type), None
    )


@query(on_cycle=[])
def checks_in(statement: Statement) -> list[Check]:
    """Return the checks that a statement makes, directly or through a test helper.

    An assertion that only narrows a type for the code after it does not count.
    """
    match statement.node if statement.keyword in ("assert", "raise") else None:
        case cst.Assert(test=test):
            never_holds = literal_value(test) in (False, 0)
            style = Style.FAIL if never_holds else Style.ASSERT
            return [] if _is_for_type_checker(statement) else [Check(Site.of(statement), style)]
        case cst.Raise(exc=error):
            fails = last_name(error) == "AssertionError"
            return [Check(Site.of(statement), Style.FAIL)] if fails else []
    return [check for call in calls_in(statement) if (check := check_at(call))]


def _narrowed_paths(site: Site[Any]) -> Iterator[tuple[str, bool]]:
    """Yield the dotted path that each part of an assertion may narrow, with a flag.

    The flag is True for `isinstance(x, T)` and `x is not None`, and False for a bare `x`.
    """
    match site.node:
        case cst.Assert(test=test):
            yield from _narrowed_paths(site.at(test))
        case cst.BooleanOperation(left, cst.And(), right):
            yield from (part for side in (left, right) for part in _narrowed_paths(site.at(side)))
        case cst.Call(cst.Name("isinstance"), [subject, _]):
            yield dotted(subject.value), True
        case cst.Comparison(left, [cst.ComparisonTarget(cst.IsNot(), cst.Name("None"))]):
            yield dotted(left), True
        case _:
            yield site.path, False


def _is_for_type_checker(assertion: Statement) -> bool:
    """Return True if an assertion only narrows the types of values that later code uses."""
    parts = _narrowed_paths(Site.of(assertion))
    return all(path and _is_used_after(assertion, path, is_exact) for path, is_exact in parts)


def _is_used_after(assertion: Statement, path: str, in_any_way: bool) -> bool:
    """Return True if later code reads an attribute or an item of `path`, or loops over it.

    With `in_any_way`, any other use outside an `assert` counts too.
    """
    later = (statement for statement in flow.after(assertion) if path in statement.code)
    for statement in later:
        for use in Site.of(statement).find(cst.Attribute if "." in path else cst.Name):
            outer = use.parent.node if use.path == path and use.parent else None
            is_dereferenced = isinstance(outer, cst.Attribute | cst.Subscript | cst.For)
            if is_dereferenced or (outer and in_any_way and statement.keyword != "assert"):
                return True
    return False


def checks_among(statements: Iterable[Statement]) -> Iterator[Check]:
    """Yield the checks of several statements, in order."""
    for statement in statements:
        yield from checks_in(statement)


def can_fail(statements: Iterable[Statement]) -> bool:
    """Return True if any of the statements asserts or raises."""
    return any(statement.keyword == "raise" or checks_in(statement) for statement in statements)


def is_asserted_later(variables: frozenset[str], statement: Statement) -> bool:
    """Return True if a later check reads one of the variables, or a value derived from one."""
    return any(map(checks_in, flow.leads_to(statement, variables)))
