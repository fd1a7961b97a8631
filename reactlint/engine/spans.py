"""Turn a rule's fault into a finding, with lines and columns."""

import re

from reactlint.authoring.rule import Fault, Located, Rule
from reactlint.authoring.wait_helpers import has_wait_helpers
from reactlint.base.findings import Edit, Finding, Fix, Region, Span
from reactlint.base.inputs import digest
from reactlint.inference.collection import is_test
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Module, Scope, Statement

_MAX_SOURCE_LINE = 2000
_MAX_MESSAGE = 400
_LINE_BREAK = re.compile(r"\s*\n\s*")
_TOKEN = re.compile(
    r"(\d[\d_]*\.?\d*|\.\d+)(e[-+]?\d+)?(?!\w)|\b[urbf]{1,2}(?=[\"'])|(\w+|[^\s,()\"'\\])"
)


def statement_of(place: Located) -> Statement:
    if isinstance(place, Scope):
        return place.header or place.module.statements[0]
    return place.statement if isinstance(place, Site) else place


def offsets_of(place: Located) -> tuple[int, int]:
    if isinstance(place, Scope):
        return place.name_offsets
    if isinstance(place, Site):
        return place.offsets
    return place.start, place.end - place.code.endswith(":")


def region_of(module: Module, start: int, end: int) -> Region:
    return Region(*module.position(start), *module.position(end))


def span_of(module: Module, offsets: tuple[int, int], label: str = "") -> Span:
    region = region_of(module, *offsets)
    start = module.line_starts[region.line - 1]
    line = module.text[start : start + _MAX_SOURCE_LINE].partition("\n")[0]
    return Span(module.path, region, label, line)


def outermost_function(statement: Statement) -> Scope | None:
    """Return the outermost function that the statement is in, defines or decorates, or None."""
    owner: Statement | None = statement
    while owner and owner.keyword == "@":
        owner = owner.next
    scopes = ((owner or statement).defines or statement.scope).outward()
    return next((scope for scope in reversed(list(scopes)) if scope.is_function), None)


def to_finding(rule: Rule, fault: Fault) -> Finding:
    statement = statement_of(fault.at)
    module, function = statement.module, outermost_function(statement)
    offsets = offsets_of(fault.at)
    first, last = statement.start, statement.end
    if function and function.header:
        first, last = [*function.decorators, function.header][0].start, function.offsets[1]
    fix = None
    lacks_wait_helpers = bool(fault.fix and fault.fix.uses_wait_helpers) and not has_wait_helpers(
        module
    )
    if fault.fix and not lacks_wait_helpers:
        edits = tuple(
            Edit(region_of(module, start, end), text) for start, end, text in fault.fix.edits
        )
        fix = Fix(fault.fix.title, fault.fix.safe, edits)
    related = [(statement_of(place).module, place, label) for place, label in fault.related.items()]
    return Finding(
        rule.code,
        rule.name,
        rule.severity,
        _one_line(fault.message),
        _one_line(fault.help),
        span_of(module, offsets, fault.label),
        tuple(span_of(source, offsets_of(place), label) for source, place, label in related),
        fix,
        function.dotted_name if function else "",
        (module.position(first)[0], module.position(last)[0]),
        content_digest(_without_comments(module, *offsets)),
        statement.line,
        fault.seconds,
        is_test=function is not None and is_test(function),
        needs_wait_helpers=lacks_wait_helpers,
    )


def _one_line(text: str) -> str:
    text = _LINE_BREAK.sub(" ", text)
    return (
        text
        if len(text) <= _MAX_MESSAGE
        else f"{text[: _MAX_MESSAGE // 2]}…{text[-_MAX_MESSAGE // 2 :]}"
    )


def _without_comments(module: Module, start: int, end: int) -> str:
    text = module.text[start:end]
    for opening, closing in reversed(module.comments) if "#" in text else ():
        if start <= opening < end:
            text = text[: opening - start] + text[closing - start :]
    return text


def content_digest(text: str) -> str:
    """Return a digest of the code that ignores whatever a formatter changes.

    Baselines store this digest, so the way in which it is computed must not change.
    """
    tokens = [
        repr(float(number.replace("_", "") + exponent)) if number else other
        for number, exponent, other in _TOKEN.findall(text.lower())
    ]
    return digest("".join(tokens).encode("utf-8", "replace"))[:12]
