"""`except` clauses and `suppress` blocks: what they guard, what they catch, what they do."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import flow
from reactlint.analysis.assertions import RAISES, Check
from reactlint.inference.infer import value_of
from reactlint.inference.naming import called_name
from reactlint.inference.values import Kind
from reactlint.syntax.site import Site, argument, arguments, dotted, last_name
from reactlint.syntax.tree import Statement

_LOGGING = re.compile(
    r"p?print|.*\.(print_exc|print_exception)|warnings\.warn|sys\.std(out|err)\.write"
    r"|(.*\.)?_*(?i:log(ger|ging)?)\.\w+"
)


class Handler(NamedTuple):
    at: Statement | Site[Any]
    guard: Statement
    """The `try` or the `with`."""
    caught: tuple[str, ...]
    """The last names of the types; `BaseException` for a bare `except`."""
    actions: tuple[Statement, ...]

    @property
    def guarded(self) -> list[Statement]:
        return list(self.guard.inside())

    @property
    def is_broad(self) -> bool:
        return "Exception" in self.caught or "BaseException" in self.caught

    @property
    def catches_timeouts(self) -> bool:
        return any(re.search("Timeout|TooSlow", name) for name in self.caught)

    def catches(self, check: Check) -> bool:
        if check.raises_assertion_error:
            return self.is_broad or "AssertionError" in self.caught
        return "BaseException" in self.caught or "Failed" in self.caught


def type_names(site: Site[Any] | None) -> tuple[str, ...]:
    if site is None:
        return ("BaseException",)
    name = last_name(site.node)
    if re.fullmatch(r"\w+Error", name) and name not in site.module.given_names:
        return (name,)  # Its module need not be read.
    value = value_of(site)
    if value.kind is Kind.COLLECTION and value.site and type(value.site.node) is cst.Tuple:
        parts = [value.site.at(element.value) for element in value.site.node.elements]
        return tuple(name for part in parts for name in type_names(part))
    if dotted(site.node).endswith("fail.Exception"):
        return ("Failed",)
    is_pytest_outcome = dotted(site.node).endswith(".Exception") and "pytest" in site.text
    return (
        ("Outcome",)
        if is_pytest_outcome
        else (value.name.rpartition(".")[2] if value.is_known else last_name(site.node),)
    )


def handlers_of(block: Statement) -> Iterator[Handler]:
    """For a `try` or a `with`."""
    for item in flow.with_items(block) if "suppress" in block.module.words else ():
        if called_name(item) == "contextlib.suppress":
            caught = tuple(name for given in arguments(item) for name in type_names(given))
            yield Handler(item, block, caught, ())
    for clause in block.clauses() if block.keyword == "try" else ():
        node = clause.tree.root
        if isinstance(node, cst.ExceptHandler | cst.ExceptStarHandler):
            caught = type_names(Site(node.type, clause) if node.type else None)
            yield Handler(clause, block, caught, tuple(clause.inside()))


def handlers_around(statement: Statement) -> Iterator[Handler]:
    for block in statement.ancestors():
        yield from handlers_of(block)


def expected_error(context: Site[Any]) -> Site[Any] | None:
    """`T` of `pytest.raises(T)` or `self.assertRaises(T)`."""
    if type(context.node) is cst.Call and last_name(context.node) in RAISES:
        return argument(context, 0, "expected_exception") or context
    return None


def expects_an_error(statement: Statement) -> bool:
    """Under `raises`, or in a `try` that has a handler."""
    if any(map(expected_error, flow.enclosing_contexts(statement))):
        return True
    return next(handlers_around(statement), None) is not None


def only_logs(site: Site[Any]) -> bool:
    """For a call, or for the function that would be called."""
    node = site.node.func if type(site.node) is cst.Call else site.node
    return _LOGGING.fullmatch(dotted(node)) is not None
