"""Fixes that move a test to `reactlint.testing`."""

import math
import re
from itertools import count, takewhile
from typing import Any

import libcst as cst

from reactlint.analysis import flow
from reactlint.analysis.assertions import Style, checks_in
from reactlint.analysis.claims import Claim, claims_among
from reactlint.analysis.expectations import awaits_a_change
from reactlint.analysis.handlers import expects_an_error
from reactlint.analysis.streams import Bridge
from reactlint.analysis.waits import Sleep
from reactlint.authoring.edits import (
    ADD_DEPENDENCY,
    TESTING,
    Change,
    bare,
    can_await,
    import_for,
    may_import_testing,
    replace,
)
from reactlint.authoring.rule import Rewrite
from reactlint.inference.naming import constant
from reactlint.syntax.site import Site, last_name, receiver
from reactlint.syntax.tree import Module, Statement

_DEFAULT_DEADLINE = 10
_PURE_FUNCTIONS = frozenset("abs bool dict isinstance len list set sorted str sum tuple".split())
_PURE_METHODS = re.compile(
    r"(is|has)_\w+|assert[A-Z_]\w+|cancelled|count|done|endswith|exists|getvalue|items|keys"
    r"|locked|qsize|startswith|status|values"
)


def to_eventually(sleep: Sleep) -> Rewrite | None:
    """Retry the assertions that follow a sleep, if each of them awaits a change."""
    statement, module = sleep.call.statement, sleep.call.module
    siblings = takewhile(lambda line: line.parent is statement.parent, flow.after(statement))
    asserted = list(takewhile(_is_plain_assertion, siblings))
    is_async = statement.code.startswith("await ")
    is_known_sleep = sleep.name.startswith(("asyncio.", "anyio.", "trio.", "time."))
    if not asserted or not is_known_sleep or is_async != statement.scope.is_async:
        return None
    if flow.step_of(statement) != sleep.call or not all(
        map(_has_own_lines, [statement, *asserted])
    ):
        return None
    if not may_import_testing(module):
        return None
    earlier = list(flow.before(statement))
    said_before = {claim.text for claim in claims_among(earlier)}
    for claim in claims_among(asserted):
        if claim.text in said_before or not (
            _is_positive(claim) and awaits_a_change(claim, earlier)
        ):
            return None
    if not all(map(_is_pure, asserted)) or _comment_within(statement):
        return None
    imported = import_for(statement, TESTING, "eventually")
    if imported is None:
        return None
    eventually, changes = imported
    attempt = next(
        name for n in count() if not statement.scope.mentioning(name := "attempt" + "_" * n)
    )
    seconds = math.ceil(2 * (sleep.seconds or 0))
    timeout = f"timeout={seconds}" if seconds > _DEFAULT_DEADLINE else ""
    header = f"{'async ' * is_async}for {attempt} in {eventually}({timeout}):"
    indent = _indent_of(statement)
    step = indent.removeprefix(_indent_of(statement.parent or statement)) or "    "
    line_end = module.code.index("\n", statement.end)
    changes.append((statement.start, statement.end, header))
    changes.append((line_end, line_end, f"\n{indent}{step}with {attempt}:"))
    changes += _indent(line_end, asserted[-1], step * 2)
    return Rewrite("Retry the assertions with `eventually`", tuple(changes))


def _is_plain_assertion(statement: Statement) -> bool:
    checks = checks_in(statement) if statement.keyword in ("assert", "") else []
    is_bare = statement.keyword == "assert" or flow.step_of(statement) is not None
    return is_bare and bool(checks) and all(check.style is Style.ASSERT for check in checks)


def _is_positive(claim: Claim) -> bool:
    if claim.says_nothing_is_there or claim.relation not in ("true", "some", "in", "==", ">", ">="):
        return False
    if (
        last_name(claim.subject.node) in ("all", "empty")
        or type(claim.subject.node) is cst.BooleanOperation
    ):
        return False
    values = [constant(side) for side in (claim.subject, claim.other) if side]
    return claim.relation == ">" or all(values)


def _is_pure(statement: Statement) -> bool:
    """Asking twice must not consume or change anything."""
    if any(word in statement.code for word in (":=", "yield")):
        return False
    if any(type(it.node.expression) is not cst.Call for it in statement.site.find(cst.Await)):
        return False
    return all(
        _PURE_METHODS.fullmatch(last_name(call.node))
        if receiver(call)
        else last_name(call.node) in _PURE_FUNCTIONS
        for call in statement.site.find(cst.Call)
    )


def _indent_of(statement: Statement) -> str:
    text = statement.module.text
    return text[text.rfind("\n", 0, statement.start) + 1 : statement.start]


def _has_own_lines(statement: Statement) -> bool:
    code = statement.module.code
    rest = code[statement.end : code.index("\n", statement.end)]
    return not (_indent_of(statement) + rest).strip(" \t")


def _comment_within(statement: Statement) -> bool:
    return any(statement.start < start < statement.end for start, _ in statement.module.comments)


def _indent(start: int, last: Statement, step: str) -> list[Change]:
    """Line breaks inside strings are blanked out of `code`, so no string's content moves."""
    module = last.module
    breaks = re.compile("\n").finditer(module.code, start, last.end)
    starts = [found.end() for found in breaks if module.text[found.end()] != "\n"]
    return [(at, at, step) for at in starts]


def to_should(bridge: Bridge) -> Rewrite | None:
    """`await source.pipe(ops.first())` as `await should(source).emit()`: the same item results."""
    stream, written = bridge.stream, bridge.expression
    operators = [it for it in stream.operators if it.name != "to_future"]
    last = operators[-1] if operators else None
    if last is None or not last.takes_first or last.name == "first_or_default":
        return None
    is_direct = written.parent == bridge.whole or bridge.blocks
    statement = written.statement
    if not is_direct or expects_an_error(statement) or _comment_within(statement):
        return None
    removed = [it.call for it in stream.operators[len(operators) - 1 :]]
    source = _without(written, removed)
    imported = import_for(statement, TESTING, "should")
    if source is None or imported is None or (bridge.blocks and statement.scope.is_async):
        return None
    chain = cst.Call(cst.Name(imported[0]), [cst.Arg(source)])
    predicate = [cst.Arg(last.predicate.node)] if last.predicate else []
    chain = cst.Call(cst.Attribute(chain, cst.Name("match" if predicate else "emit")), predicate)
    if bridge.blocks:
        change = replace(bridge.whole, cst.Call(cst.Attribute(chain, cst.Name("wait"))))
    else:
        change = replace(written, chain)
    return Rewrite("Wait with `should`", (*imported[1], change))


def _without(pipeline: Site[Any], removed: list[Site[Any]]) -> cst.BaseExpression | None:
    """The pipeline before its last operators, if they are all written right here."""
    node = pipeline.node
    for operator in reversed(removed):
        if type(node) is not cst.Call or type(node.func) is not cst.Attribute:
            return None
        is_piped = bool(node.args) and node.args[-1].value is operator.node
        if node is operator.node or (is_piped and len(node.args) == 1):
            node = node.func.value
        elif is_piped:
            *kept, before, dropped = node.args
            closing = {"comma": dropped.comma, "whitespace_after_arg": dropped.whitespace_after_arg}
            node = node.with_changes(args=[*kept, before.with_changes(**closing)])
        else:
            return None
    return bare(node)


def to_async_sleep(sleep: Sleep) -> Rewrite | None:
    """With the async library that the module uses."""
    call = sleep.call
    if not sleep.blocks_the_thread or not call.is_dropped or not can_await(call):
        return None
    words = call.module.words
    is_portable = "anyio" in words or "anyio_backend" in words
    package = "anyio" if is_portable else "trio" if "trio" in words else "asyncio"
    imported = import_for(call.statement, package)
    if imported is None:
        return None
    awaited = cst.Await(
        bare(call.node).with_changes(func=cst.parse_expression(f"{imported[0]}.sleep"))
    )
    return Rewrite(f"Await `{package}.sleep`", (*imported[1], replace(call, awaited)))


def should_advice(module: Module) -> str:
    advice = "wait with a deadline for the item that you expect: `reactlint.testing.should(stream)`"
    return advice if may_import_testing(module) else advice + ADD_DEPENDENCY
