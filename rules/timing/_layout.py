"""The text of a retry, laid out as a formatter would."""

from bisect import bisect_left, bisect_right
from itertools import count, filterfalse
from typing import NamedTuple, Self

import libcst as cst

from reactlint.api import (
    Relation,
    Statement,
    calls_in,
    claims_among,
    edits,
    flow,
    last_name,
    wait_helper_at,
)

from ._retries import cancel_after
from ._widths import comment_on, fits, fits_deeper, line_end, step_at, wrapped


class Form(NamedTuple):
    """How a function waits. `{}` stands for a call of `until`, or for the loop's variable."""

    until: str
    attempt: str = "{}"

    @classmethod
    def run_by(cls, runner: str) -> Self:
        return cls(f"{runner}({{}})", f"{runner}({{}})")

    @property
    def takes_turns(self) -> bool:
        return self.attempt != "{}"


AWAITING = Form("await {}")
BLOCKING = Form("{}.wait()")
YIELDING = Form("yield {}", "(yield {})")


def as_eventually(
    sleep: Statement, form: Form, retried: list[Statement], name: str, options: list[str]
) -> list[edits.Change] | None:
    module, indent, step = sleep.module, edits.indent_of(sleep), step_at(sleep)
    stem, closing = ("turn", ").turns():") if form.takes_turns else ("attempt", "):")
    variable = next(it for n in count() if _is_free(it := stem + "_" * n, sleep))
    opening = f"{'async ' * sleep.scope.is_async}for {variable} in {name}("
    header = _header(sleep, opening, ", ".join(options), closing)
    entry = f"{indent}{step}with {form.attempt.format(variable)}:"
    if header is None or not fits(entry, module):
        return None
    header = _with_comment(sleep, header, comment_on(sleep))
    first = _first_line_below(cancel_after(sleep) or sleep)
    changes = [(sleep.start, first - 1, f"{header}\n{entry}")]
    # Line breaks inside strings are blanked out of `code`, so no string's content moves.
    every = module.line_starts
    starts = every[bisect_left(every, first) : bisect_right(every, retried[-1].end)]
    moved = [at for at in starts if module.code[at - 1] == "\n" != module.text[at]]
    for line in filterfalse(fits_deeper, retried):
        start = line.start - len(edits.indent_of(line))
        changes.append((start, line.end, wrapped(line)))
        moved = [at for at in moved if not start <= at <= line.end]
    return [*changes, *((at, at, step * 2) for at in moved), *_moved_cancel(sleep, retried[-1])]


def _moved_cancel(sleep: Statement, last: Statement) -> list[edits.Change]:
    cancel, end = cancel_after(sleep), line_end(last)
    return [(end, end, sleep.module.text[line_end(sleep) : line_end(cancel)])] if cancel else []


def has_a_closing_comment(last: Statement, sleep: Statement) -> bool:
    """Right below it, or deeper than the sleep: nothing may be put between the two."""
    text, below = last.module.text, _first_line_below(last)
    line = text[below:].partition("\n")[0]
    is_its_own = below == line_end(last) + 1 or line.find("#") > len(edits.indent_of(sleep))
    return line.lstrip().startswith("#") and is_its_own


def condition_of(retried: list[Statement]) -> str:
    """For a lone, one-line `assert` whose failure would show no more than that it is false."""
    line = retried[0]
    node = line.node
    if len(retried) > 1 or type(node) is not cst.Assert or node.msg or "\n" in line.text:
        return ""
    has_a_diff = any(claim.relation is Relation.EQUAL for claim in claims_among(retried))
    if has_a_diff or line.awaits or flow.enclosing_loop(line) or node.test.lpar:
        return ""
    text = line.text.removeprefix("assert").strip()
    # `until` would await an awaitable, and refuses a method.
    is_a_bool = type(node.test) in (cst.Comparison, cst.UnaryOperation) or (
        last_name(node.test) in ("all", "any", "called", "done", "exists", "is_set")
        and (type(node.test) is cst.Call) != (last_name(node.test) == "called")
    )
    return text if is_a_bool else f"bool({text})"


def as_until(
    sleep: Statement, form: Form, assertion: Statement, name: str, arguments: list[str]
) -> list[edits.Change] | None:
    """Only on one line: a longer condition reads better in a loop."""
    text = form.until.format(f"{name}({', '.join(arguments)})")
    # The assertion's comment may be a pragma, which counts only on its own line.
    if not fits(f"{edits.indent_of(sleep)}{text}  {comment_on(assertion)}".rstrip(), sleep.module):
        return None
    between = sleep.module.text[line_end(sleep) : assertion.start].split("\n")
    *above, last = [comment_on(sleep), *between, comment_on(assertion)]
    if not last and not "".join(between).strip():
        last = above.pop(0)
    comments = (f"{it.strip()}\n{edits.indent_of(sleep)}" for it in above if it.strip())
    return [
        (sleep.start, line_end(assertion), "".join(comments) + _with_comment(sleep, text, last))
    ]


def _is_free(name: str, sleep: Statement) -> bool:
    """An earlier retry's variable can serve again."""
    users = [line for line in sleep.scope.mentioning(name) if line.mentions([name])]
    retries = [
        line
        for line in users
        if line.keyword == "for" and name in line.binds and any(map(wait_helper_at, calls_in(line)))
    ]
    return not any(it.contains(sleep) for it in retries) and all(
        line in retries or line.parent in retries for line in users
    )


def _header(sleep: Statement, opening: str, arguments: str, closing: str) -> str | None:
    indent = edits.indent_of(sleep)
    for text in (arguments, f"\n{indent}{step_at(sleep)}{arguments}\n{indent}"):
        whole = f"{opening}{text}{closing}"
        if all(fits(line, sleep.module) for line in (indent + whole).split("\n")):
            return whole
    return None


def _with_comment(sleep: Statement, text: str, comment: str) -> str:
    """At the end of the line if there is room, and otherwise above it."""
    indent = edits.indent_of(sleep)
    if not comment:
        return text
    has_room = "\n" not in text and fits(f"{indent}{text}  {comment}", sleep.module)
    return f"{text}  {comment}" if has_room else f"{comment}\n{indent}{text}"


def _first_line_below(line: Statement) -> int:
    """The start of the next line that is not blank."""
    text, end = line.module.text, line_end(line)
    return text.rfind("\n", 0, len(text) - len(text[end:].lstrip())) + 1
