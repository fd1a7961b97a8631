"""Whether a statement still fits its line when it moves into a retry, and how to split it."""

import libcst as cst

from reactlint.api import Module, Site, Statement, edits, flow, query

_NO_COMMA = {"comma": cst.MaybeSentinel.DEFAULT, "whitespace_after_arg": cst.SimpleWhitespace("")}


def can_indent(line: Statement) -> bool:
    """Whether it can go two levels deeper, and still be as a formatter would have it."""
    return edits.has_own_lines(line) and (fits_deeper(line) or bool(wrapped(line)))


def fits(text: str, module: Module) -> bool:
    return edits.fits(text, module) or len(text) <= _widest_by_hand(module)


@query()
def _widest_by_hand(module: Module) -> int:
    """A call that a formatter would have split shows that the file keeps to a limit of its own."""
    if any("fmt:" in module.text[start:end] for start, end in module.comments):
        return 0
    rows = {it: edits.indent_of(it) + it.text for it in module.statements if "\n" not in it.text}
    long = (it for it, row in rows.items() if not edits.fits(row, module))
    if not any((step := flow.step_of(it)) and step.node.args for it in long):
        return 0
    return max(map(len, rows.values()))


def fits_deeper(line: Statement) -> bool:
    text = edits.indent_of(line) + line.module.text[line.start : line_end(line)]
    return all(fits(2 * step_at(line) + it, line.module) for it in text.split("\n"))


def wrapped(line: Statement) -> str:
    """A plain call, or an `assert` with a message, split to fit two levels deeper; or nothing."""
    step, root = step_at(line), Site.of(line)
    match line.node:
        case cst.Assert(test, (cst.SimpleString() | cst.FormattedString()) as text) if (
            not test.lpar
        ):
            opening, ways = f"assert {root.at(test).text}, (", [[root.at(edits.bare(text)).text]]
        case cst.Expr(cst.Call(func, args)) if args and root.at(func).path:
            parts = [root.at(it.with_changes(**_NO_COMMA)).text for it in args]
            opening, ways = f"{root.at(func).path}(", [[", ".join(parts)]]
            if len(parts) > 1:
                ways = ways * (not isinstance(args[-1].comma, cst.Comma))
                ways.append([f"{it}," for it in parts])
        case _:
            return ""
    indent = edits.indent_of(line) + 2 * step
    for way in ways if not edits.has_comment(line) and not comment_on(line) else ():
        lines = [indent + it for it in (opening, *(step + part for part in way), ")")]
        if all("\n" not in it and fits(it, line.module) for it in lines):
            return "\n".join(lines)
    return ""


def comment_on(line: Statement) -> str:
    return line.module.text[line.end : line_end(line)].strip()


def line_end(line: Statement) -> int:
    return line.module.code.index("\n", line.end)


def step_at(line: Statement) -> str:
    return edits.indent_of(line).removeprefix(edits.indent_of(line.parent or line)) or "    "
