"""Describes `except` clauses and `suppress` blocks: what they guard, catch and do."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import flow, vocabulary
from reactlint.analysis.assertions import RAISES, Check, checks_in
from reactlint.base.query import query
from reactlint.inference import Kind, called_name, class_names, value_of
from reactlint.syntax.nodes import dotted, last_name
from reactlint.syntax.site import Site, argument, arguments
from reactlint.syntax.tree import Statement

_PRINTING = ("print", "pprint", "print_exc", "print_exception")
_LOG_METHODS = "critical debug error exception info log msg success trace warn warning".split()
_WRITING = ("warnings.warn", "sys.stdout.write", "sys.stderr.write")


class Handler(NamedTuple):
    """An `except` clause, or a `suppress(...)`."""

    at: Statement | Site[Any]
    guard: Statement
    """The `try` or the `with`."""
    caught: tuple[str, ...]
    """The unqualified names of the caught types. A bare `except` has `BaseException`."""
    actions: tuple[Statement, ...]
    """The statements of an `except` clause."""

    @staticmethod
    def of(block: Statement) -> "Iterator[Handler]":
        """Yield the handlers of a `try` or a `with`."""
        for item in flow.with_items(block) if block.module.has_word("suppress") else ():
            if called_name(item) == "contextlib.suppress":
                caught = tuple(name for given in arguments(item) for name in _type_names(given))
                yield Handler(item, block, caught, ())
        for clause in block.clauses() if block.keyword == "try" else ():
            node = clause.node
            if isinstance(node, cst.ExceptHandler | cst.ExceptStarHandler):
                caught = _type_names(Site(node.type, clause)) if node.type else ("BaseException",)
                yield Handler(clause, block, caught, tuple(clause.inside()))

    @property
    def guarded(self) -> list[Statement]:
        """Return the statements of the guarded block, at every depth."""
        return list(self.guard.inside())

    @property
    def otherwise(self) -> list[Statement]:
        """Return the statements of the `else` block."""
        clauses = (clause for clause in self.guard.clauses() if clause.keyword == "else")
        return [statement for clause in clauses for statement in clause.inside()]

    @property
    def is_broad(self) -> bool:
        return "Exception" in self.caught or "BaseException" in self.caught

    @property
    def catches_timeouts(self) -> bool:
        return any(name in vocabulary.TIMEOUT_ERROR for name in self.caught)

    @property
    def catches_checks(self) -> bool:
        """Return True if the handler names the error of a failed assertion or of `pytest.fail`."""
        return "AssertionError" in self.caught or "Failed" in self.caught

    def catches(self, check: Check) -> bool:
        """Return True if the handler catches the error that a check raises when it fails."""
        if check.raises_assertion_error:
            return self.is_broad or "AssertionError" in self.caught
        return "BaseException" in self.caught or "Failed" in self.caught


@query(on_cycle=())
def _type_names(site: Site[Any]) -> tuple[str, ...]:
    """Return the unqualified names of the exception types that an expression refers to."""
    value = value_of(site)
    if value.kind is Kind.COLLECTION and value.site and type(value.site.node) is cst.Tuple:
        parts = [value.site.at(element.value) for element in value.site.node.elements]
        return tuple(name for part in parts for name in _type_names(part))
    if value.name.startswith("pytest.") and value.name.endswith(".Exception"):
        return ("Failed" if value.name == "pytest.fail.Exception" else "Outcome",)
    is_a_class = value.kind in (Kind.CLASS, Kind.EXTERNAL)
    return (value.name.rpartition(".")[2] if is_a_class else last_name(site.node),)


def handlers_around(statement: Statement) -> Iterator[Handler]:
    """Yield the handlers that guard a statement, innermost first."""
    for block in statement.ancestors():
        yield from Handler.of(block)


def handler_of(check: Check) -> Handler | None:
    """Return the handler that catches the failure of a check, within the check's function."""
    around = handlers_around(check.statement)
    return next((handler for handler in around if handler.catches(check)), None)


def catches_error_of(catcher: Statement, failing: Statement) -> bool:
    """Return True if an `except` clause or a `with` catches the error of a check or a `raise`."""
    handlers = [
        handler
        for handler in Handler.of(catcher.opener)
        if handler.at is catcher or catcher is handler.guard
    ]
    expected = (tuple(expected_by(context)) for context in flow.with_items(catcher))
    handlers += [Handler(catcher, catcher, caught, ()) for caught in expected]
    if checks := checks_in(failing):
        return any(handler.catches(checks[0]) for handler in handlers)
    if failing.keyword == "assert":
        raised = {"AssertionError"}
    elif failing.keyword == "raise" and failing.node.exc:
        error = Site(failing.node.exc, failing)
        raised = {
            last_name(error.node),
            *(name.rpartition(".")[2] for name in class_names(value_of(error))),
        }
    else:
        raised = set()
    return any(handler.is_broad or not raised.isdisjoint(handler.caught) for handler in handlers)


def expected_by(context: Site[Any]) -> frozenset[str]:
    """Return the unqualified type names in `pytest.raises(T)` or `self.assertRaises(T)`."""
    if type(context.node) is not cst.Call or last_name(context.node) not in RAISES:
        return frozenset()
    return frozenset(_type_names(argument(context, 0, "expected_exception") or context))


def expected_errors(statement: Statement) -> frozenset[str]:
    """Return the types that the `raises` blocks around a statement expect."""
    return frozenset[str]().union(*map(expected_by, flow.enclosing_contexts(statement)))


def expects_an_error(statement: Statement) -> bool:
    """Return True if a statement is inside `raises`, or inside a `try` that has a handler."""
    return bool(expected_errors(statement)) or any(handlers_around(statement))


def only_logs(site: Site[Any]) -> bool:
    """Return True if a call, or the function that would be called, just prints or logs."""
    function = site.node.func if type(site.node) is cst.Call else site.node
    path = dotted(function)
    owner, _, name = path.rpartition(".")
    if name in _PRINTING or path in _WRITING:
        return True
    if name not in _LOG_METHODS or type(function) is not cst.Attribute:
        return False
    creation = value_of(site.at(function.value)).site
    return vocabulary.LOGGER.end(owner) or bool(
        creation and vocabulary.LOGGER.end(last_name(creation.node))
    )
