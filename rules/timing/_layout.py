"""The text of a retry, laid out as a formatter would."""

from bisect import bisect_left, bisect_right
from itertools import count
from typing import NamedTuple, Self

import libcst as cst

from reactlint.api import (
    Relation,
    Site,
    Statement,
    calls_in,
    claims_among,
    edits,
    flow,
    last_name,
    wait_helper_at,
)

_BOOLEAN_CALLS = ("all", "any", "done", "exists", "is_set")


class Form(NamedTuple):
    """How a function waits. `{}` stands for a call of `until`, or for the loop's variable."""

    until: str
    attempt: str = "{}"

    @classmethod
    def run_by(cls, runner: str) -> Self:
        return cls(f"{runner}({{}})", f"{runner}({{}})")


AWAITING = Form("await {}")
BLOCKING = Form("{}.wait()")
YIELDING = Form("yield {}", "(yield {})")


def condition_of(retried: list[Statement]) -> str:
    """Return one-line `assert` statements as the body of a lambda, or an empty string."""
    conditions = []
    for statement in retried:
        if statement.keyword != "assert" or statement.awaits:
            return ""
        start, end = Site(statement.node.test, statement).offsets
        text = statement.module.text[start:end]
        binds_loosely = isinstance(statement.node.test, cst.BooleanOperation | cst.IfExp)
        if "\n" in text or (binds_loosely and len(retried) > 1):
            return ""
        conditions.append(text)
    # Linters object to a lambda in a loop.
    return "" if flow.enclosing_loop(retried[0]) else " and ".join(conditions)


def as_until(
    sleep: Statement, form: Form, retried: list[Statement], name: str, options: list[str]
) -> list[edits.Change]:
    """Return the edit that turns a lone `assert` into one line, unless a failure would say less."""
    assertion, condition = retried[0], condition_of(retried)
    if len(retried) > 1 or not condition or assertion.node.msg:
        return []
    if any(claim.relation is Relation.EQUAL for claim in claims_among(retried)):
        return []  # pytest shows both sides of an equality.
    if "#" in sleep.module.text[_line_end(sleep) : assertion.start] or _comment_on(assertion):
        return []
    arguments = ", ".join([_predicate(assertion.node.test, condition), *options])
    text = form.until.format(f"{name}({arguments})")
    if not edits.fits(edits.indent_of(sleep) + text, sleep.module):
        return []
    return [in_place_of(sleep, text), (_line_end(sleep), _line_end(assertion), "")]


def as_wait_ahead(
    sleep: Statement, form: Form, awaited: list[Statement], name: str, options: list[str]
) -> list[edits.Change]:
    """Return the edit that waits for later assertions in the sleep's place, and leaves them."""
    if not (condition := condition_of(awaited)):
        return []
    test = awaited[0].node.test
    predicate = _predicate(test, condition) if len(awaited) == 1 else f"lambda: {condition}"
    opening, closing = form.until.format(f"{name}({{}})").split("{}")
    wait = call_at(sleep, opening, ", ".join([predicate, *options]), closing)
    return [in_place_of(sleep, wait)] if wait else []


def _predicate(test: cst.BaseExpression, text: str) -> str:
    """Return the callable for `until`, which would await an awaitable and refuse a method."""
    match test:
        case cst.Call(cst.Attribute(cst.Name(), cst.Name("done" | "exists" | "is_set")), []):
            return text.removesuffix("()") if text.endswith("()") else f"lambda: {text}"
        case cst.Comparison() | cst.UnaryOperation() | cst.Attribute(attr=cst.Name("called")):
            return f"lambda: {text}"
        case cst.Call() if last_name(test) in _BOOLEAN_CALLS:
            return f"lambda: {text}"
    return f"lambda: bool({text})"


def as_eventually(
    sleep: Statement, form: Form, retried: list[Statement], name: str, options: list[str]
) -> list[edits.Change]:
    """Return the edits that put statements into a loop over `eventually`, if they fit there."""
    module, step = sleep.module, _indent_step(sleep)
    stem, closing = ("attempt", "):") if form.attempt == "{}" else ("turn", ").turns():")
    variable = next(each for each in (stem + "_" * n for n in count()) if _is_free(each, sleep))
    opening = f"{'async ' * sleep.scope.is_async}for {variable} in {name}("
    header = call_at(sleep, opening, ", ".join(options), closing)
    entry = f"{edits.indent_of(sleep)}{step}with {form.attempt.format(variable)}:"
    if not header or not edits.fits(entry, module):
        return []
    rest = module.text[_line_end(sleep) :]
    first_line = module.text.rfind("\n", 0, len(module.text) - len(rest.lstrip())) + 1
    # The mask blanks line breaks inside strings, so the content of a string never moves.
    starts = module.line_starts
    starts = starts[bisect_left(starts, first_line) : bisect_right(starts, retried[-1].end)]
    moved = [start for start in starts if module.code[start - 1] == "\n" != module.text[start]]
    changes = [in_place_of(sleep, header), (_line_end(sleep), first_line - 1, f"\n{entry}")]
    for statement in retried:
        start = statement.start - len(edits.indent_of(statement))
        lines = module.text[start : _line_end(statement)].split("\n")
        if all(edits.fits(2 * step + line, module) for line in lines):
            continue
        if not (split := _split_to_fit(statement)):
            return []
        changes.append((start, statement.end, split))
        moved = [offset for offset in moved if not start <= offset <= statement.end]
    return [*changes, *((offset, offset, 2 * step) for offset in moved)]


def call_at(statement: Statement, opening: str, arguments: str, closing: str) -> str:
    """Return a call that fits in a statement's place, on one line or three; or an empty string."""
    indent = edits.indent_of(statement)
    for inside in (arguments, f"\n{indent}{_indent_step(statement)}{arguments}\n{indent}"):
        call = f"{opening}{inside}{closing}"
        if all(edits.fits(line, statement.module) for line in (indent + call).split("\n")):
            return call
    return ""


def in_place_of(sleep: Statement, text: str) -> edits.Change:
    """Return the edit that replaces a sleep. Its comment moves above if it no longer fits."""
    indent, comment = edits.indent_of(sleep), _comment_on(sleep)
    if comment and "\n" not in text and edits.fits(f"{indent}{text}  {comment}", sleep.module):
        text = f"{text}  {comment}"
    elif comment:
        text = f"{comment}\n{indent}{text}"
    return sleep.start, _line_end(sleep), text


def _split_to_fit(statement: Statement) -> str:
    """Return a statement split at its last brackets to fit two levels deeper, or ""."""
    site, step, closing = Site.of(statement), _indent_step(statement), ")"
    match statement.node:
        case cst.Assert(test, (cst.SimpleString() | cst.FormattedString()) as message) if (
            not test.lpar
        ):
            opening = f"assert {site.at(test).text}, ("
            layouts = [[site.at(edits.bare(message)).text]]
        case cst.Expr(cst.Call(function, [_, *_] as arguments)) if site.at(function).path:
            opening = f"{site.at(function).path}("
            parts = [_without_comma(site.at(argument)) for argument in arguments]
            has_last_comma = isinstance(arguments[-1].comma, cst.Comma)
            layouts = [] if has_last_comma else [[", ".join(parts)]]
            if len(parts) > 1:
                layouts.append([f"{part}," for part in parts])
        case cst.Assign([cst.AssignTarget(cst.Name(name))], cst.ListComp() as comprehension) if (
            not comprehension.lpar and not comprehension.for_in.inner_for_in
        ):
            opening, closing = f"{name} = [", "]"
            clauses = _clauses_of(site.at(comprehension))
            layouts = [[" ".join(clauses)], clauses]
        case _:
            return ""
    if edits.has_comment(statement) or _comment_on(statement):
        return ""
    indent = edits.indent_of(statement) + 2 * step
    for inside in layouts:
        lines = [indent + line for line in (opening, *(step + part for part in inside), closing)]
        if all("\n" not in line and edits.fits(line, statement.module) for line in lines):
            return "\n".join(lines)
    return ""


def _clauses_of(comprehension: Site[cst.ListComp]) -> list[str]:
    """Return the element of a comprehension with one loop, that loop, and each condition."""
    loop = comprehension.node.for_in
    element, target, source, *conditions = (
        comprehension.at(part).text
        for part in (
            comprehension.node.elt,
            loop.target,
            loop.iter,
            *(each.test for each in loop.ifs),
        )
    )
    return [element, f"for {target} in {source}", *(f"if {each}" for each in conditions)]


def _without_comma(argument: Site[cst.Arg]) -> str:
    no_comma = {
        "comma": cst.MaybeSentinel.DEFAULT,
        "whitespace_after_arg": cst.SimpleWhitespace(""),
    }
    return argument.at(argument.node.with_changes(**no_comma)).text


def _is_free(name: str, sleep: Statement) -> bool:
    """Return True if a function does not use a variable, except in retries that are over."""
    uses = [use for use in sleep.scope.mentioning(name) if use.mentions([name])]
    loops = (use for use in uses if use.keyword == "for" and not use.contains(sleep))
    retries = [loop for loop in loops if any(map(wait_helper_at, calls_in(loop)))]
    return all(use in retries or use.parent in retries for use in uses)


def _comment_on(statement: Statement) -> str:
    return statement.module.text[statement.end : _line_end(statement)].strip()


def _line_end(statement: Statement) -> int:
    return statement.module.code.index("\n", statement.end)


def _indent_step(statement: Statement) -> str:
    outer = edits.indent_of(statement.parent or statement)
    return edits.indent_of(statement).removeprefix(outer) or "    "
