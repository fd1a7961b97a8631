"""Fixes that move a test to `reactlint.testing`."""

import math
from itertools import count, takewhile

import libcst as cst

from reactlint.api import (
    Claim,
    Relation,
    Rewrite,
    Site,
    Sleep,
    Statement,
    Style,
    checks_in,
    claims_among,
    constant,
    edits,
    flow,
    last_name,
    receiver,
    vocabulary,
)

from ._changes import awaits_a_change

_DEFAULT_DEADLINE = 10
_PURE_FUNCTIONS = frozenset("abs bool dict isinstance len list set sorted str sum tuple".split())
_PURE_METHODS = frozenset(
    """cancelled count done endswith exists getvalue items keys locked qsize startswith
    status values""".split()
)
_POSITIVE = (
    Relation.TRUE,
    Relation.SOME,
    Relation.IN,
    Relation.EQUAL,
    Relation.GREATER,
    Relation.AT_LEAST,
)


def to_eventually(sleep: Sleep) -> Rewrite | None:
    """Retry the assertions that follow a sleep, if each of them awaits a change."""
    statement, module = sleep.call.statement, sleep.call.module
    siblings = takewhile(lambda line: line.parent is statement.parent, flow.after(statement))
    asserted = list(takewhile(_is_plain_assertion, siblings))
    is_async = sleep.call.is_awaited
    is_known_sleep = sleep.name.startswith(("asyncio.", "anyio.", "trio.", "time."))
    if not asserted or not is_known_sleep or is_async != statement.scope.is_async:
        return None
    if flow.step_of(statement) != sleep.call or not all(
        map(_has_own_lines, [statement, *asserted])
    ):
        return None
    if not edits.may_import_testing(module) or not math.isfinite(2 * (sleep.seconds or 0)):
        return None
    earlier = list(flow.before(statement))
    said_before = {claim.shape for claim in claims_among(earlier)}
    for claim in claims_among(asserted):
        if claim.shape in said_before or not (
            _is_positive(claim) and awaits_a_change(claim, statement)
        ):
            return None
    if not all(map(_is_pure, asserted)) or edits.has_comment(statement):
        return None
    imported = edits.import_for(statement, edits.TESTING, "eventually")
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
    if claim.says_nothing_is_there or claim.relation not in _POSITIVE:
        return False
    if (
        last_name(claim.subject.node) in ("all", "empty")
        or type(claim.subject.node) is cst.BooleanOperation
    ):
        return False
    values = [constant(side) for side in (claim.subject, claim.other) if side]
    return claim.relation is Relation.GREATER or all(values)


def _is_pure(statement: Statement) -> bool:
    """Asking twice must not consume or change anything."""
    if statement.binds or statement in statement.scope.yields:
        return False
    if any(type(it.node.expression) is not cst.Call for it in Site.of(statement).find(cst.Await)):
        return False
    return all(
        _is_pure_method(last_name(call.node))
        if receiver(call)
        else last_name(call.node) in _PURE_FUNCTIONS
        for call in Site.of(statement).find(cst.Call)
    )


def _is_pure_method(name: str) -> bool:
    first = "".join(vocabulary.words_of(name)[:1])
    return name in _PURE_METHODS or first in ("assert", "has", "is")


def _indent_of(statement: Statement) -> str:
    text = statement.module.text
    return text[text.rfind("\n", 0, statement.start) + 1 : statement.start]


def _has_own_lines(statement: Statement) -> bool:
    code = statement.module.code
    rest = code[statement.end : code.index("\n", statement.end)]
    return not (_indent_of(statement) + rest).strip(" \t")


def _indent(start: int, last: Statement, step: str) -> list[edits.Change]:
    """Line breaks inside strings are blanked out of `code`, so no string's content moves."""
    module = last.module
    starts = (at for at in module.line_starts if start < at <= last.end)
    return [(at, at, step) for at in starts if module.code[at - 1] == "\n" != module.text[at]]
