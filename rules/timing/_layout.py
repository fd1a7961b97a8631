"""The text of a retry, laid out as a formatter would."""

from itertools import count, filterfalse

import libcst as cst

from reactlint.api import Relation, Site, Statement, claims_among, edits, flow, last_name

_NO_COMMA = {"comma": cst.MaybeSentinel.DEFAULT, "whitespace_after_arg": cst.SimpleWhitespace("")}


def can_indent(line: Statement) -> bool:
    """Whether it can go two levels deeper, and still be as a formatter would have it."""
    return edits.has_own_lines(line) and (_fits_deeper(line) or bool(_wrapped(line)))


def _fits_deeper(line: Statement) -> bool:
    text = edits.indent_of(line) + line.module.text[line.start : _line_end(line)]
    return all(edits.fits(2 * _step_at(line) + it, line.module) for it in text.split("\n"))


def _wrapped(line: Statement) -> str:
    """A plain call, or an `assert` with a message, split to fit two levels deeper; or nothing."""
    step, root = _step_at(line), Site.of(line)
    match line.node:
        case cst.Assert(test, cst.SimpleString(message)) if not test.lpar:
            opening, ways = f"assert {root.at(test).text}, (", [[message]]
        case cst.Expr(cst.Call(func, args)) if args and root.at(func).path:
            parts = [root.at(it.with_changes(**_NO_COMMA)).text for it in args]
            opening, ways = f"{root.at(func).path}(", [[", ".join(parts)]]
            if len(parts) > 1:
                ways = ways * (not isinstance(args[-1].comma, cst.Comma))
                ways.append([f"{it}," for it in parts])
        case _:
            return ""
    indent = edits.indent_of(line) + 2 * step
    for way in ways if not edits.has_comment(line) and not _comment_on(line) else ():
        lines = [indent + it for it in (opening, *(step + part for part in way), ")")]
        if all("\n" not in it and edits.fits(it, line.module) for it in lines):
            return "\n".join(lines)
    return ""


def as_eventually(
    sleep: Statement, retried: list[Statement], name: str, options: list[str]
) -> list[edits.Change] | None:
    module, indent, step = sleep.module, edits.indent_of(sleep), _step_at(sleep)
    attempt = next(it for n in count() if _is_free(it := "attempt" + "_" * n, sleep))
    opening = f"{'async ' * sleep.scope.is_async}for {attempt} in {name}("
    header = _header(sleep, opening, ", ".join(options))
    if header is None:
        return None
    header = _with_comment(sleep, header, _comment_on(sleep))
    first = _first_line_below(sleep)
    changes = [(sleep.start, first - 1, f"{header}\n{indent}{step}with {attempt}:")]
    # Line breaks inside strings are blanked out of `code`, so no string's content moves.
    starts = (at for at in module.line_starts if first <= at <= retried[-1].end)
    moved = [at for at in starts if module.code[at - 1] == "\n" != module.text[at]]
    for line in filterfalse(_fits_deeper, retried):
        start = line.start - len(indent)
        changes.append((start, line.end, _wrapped(line)))
        moved = [at for at in moved if not start <= at <= line.end]
    return changes + [(at, at, step * 2) for at in moved]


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
    sleep: Statement, assertion: Statement, name: str, arguments: list[str]
) -> list[edits.Change] | None:
    """Only on one line: a longer condition reads better in a loop."""
    call = f"{name}({', '.join(arguments)})"
    text = f"await {call}" if sleep.scope.is_async else f"{call}.wait()"
    if not edits.fits(edits.indent_of(sleep) + text, sleep.module):
        return None
    between = sleep.module.text[_line_end(sleep) : assertion.start].split("\n")
    *above, last = [_comment_on(sleep), *between, _comment_on(assertion)]
    if not last and not "".join(between).strip():
        last = above.pop(0)
    comments = (f"{it.strip()}\n{edits.indent_of(sleep)}" for it in above if it.strip())
    return [
        (sleep.start, _line_end(assertion), "".join(comments) + _with_comment(sleep, text, last))
    ]


def _is_free(name: str, sleep: Statement) -> bool:
    """An earlier retry's variable can serve again."""
    return all(
        line.code.endswith(f"with {name}:") or f"for {name} in eventually(" in line.code
        for line in sleep.scope.mentioning(name)
    ) and not any(name in block.binds for block in sleep.ancestors())


def _header(sleep: Statement, opening: str, arguments: str) -> str | None:
    indent = edits.indent_of(sleep)
    for text in (arguments, f"\n{indent}{_step_at(sleep)}{arguments}\n{indent}"):
        whole = f"{opening}{text}):"
        if all(edits.fits(line, sleep.module) for line in (indent + whole).split("\n")):
            return whole
    return None


def _with_comment(sleep: Statement, text: str, comment: str) -> str:
    """At the end of the line if there is room, and otherwise above it."""
    indent = edits.indent_of(sleep)
    if not comment:
        return text
    has_room = "\n" not in text and edits.fits(f"{indent}{text}  {comment}", sleep.module)
    return f"{text}  {comment}" if has_room else f"{comment}\n{indent}{text}"


def _comment_on(line: Statement) -> str:
    return line.module.text[line.end : _line_end(line)].strip()


def _line_end(line: Statement) -> int:
    return line.module.code.index("\n", line.end)


def _first_line_below(line: Statement) -> int:
    """The start of the next line that is not blank."""
    text, end = line.module.text, _line_end(line)
    return text.rfind("\n", 0, len(text) - len(text[end:].lstrip())) + 1


def _step_at(line: Statement) -> str:
    return edits.indent_of(line).removeprefix(edits.indent_of(line.parent or line)) or "    "
