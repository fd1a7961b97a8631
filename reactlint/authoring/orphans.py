"""Imports that fixes have left unused."""

from collections.abc import Iterator

import libcst as cst

from reactlint.authoring.edits import has_comment, has_own_lines
from reactlint.authoring.rule import Change
from reactlint.syntax.parse import code_for
from reactlint.syntax.tree import Module, Statement


def orphaned_import(before: Module, after: Module) -> Change | None:
    """The removal of one import that was in use before the fixes, and no longer is."""
    used = {(it.scope.dotted_name, name) for it, name in _imported(before) if _is_used(it, name)}
    for line, name in _imported(after):
        if (line.scope.dotted_name, name) in used and not _is_used(line, name):
            return _without_name(line, name)
    return None


def _imported(module: Module) -> Iterator[tuple[Statement, str]]:
    """Only what can go without leaving an empty block or taking a comment along."""
    for line in module.statements:
        is_direct = line.parent is None or line.scope.header is line.parent
        is_alone = line.imports and has_own_lines(line) and module.text[line.end] == "\n"
        if is_alone and is_direct and line.next and not has_comment(line):
            yield from ((line, it.binds) for it in line.imports)


def _is_used(importer: Statement, name: str) -> bool:
    start, end = importer.scope.offsets
    lines = (it for it in importer.module.statements if start <= it.start < end and name in it.text)
    return any(name in it.reads or _may_be_quoted(it, name) for it in lines if not it.imports)


def _may_be_quoted(line: Statement, name: str) -> bool:
    """In an annotation that is a string; or the statement does not parse."""
    annotations = line.tree.find(cst.Annotation)
    return line in line.module.damage or any(name in code_for(it.annotation) for it in annotations)


def _without_name(line: Statement, name: str) -> Change:
    aliases = line.node.names
    kept = [alias for alias, it in zip(aliases, line.imports, strict=True) if it.binds != name]
    if not kept:
        return _without_line(line)
    kept[-1] = kept[-1].with_changes(comma=aliases[-1].comma)
    return line.start, line.end, code_for(line.node.with_changes(names=kept))


def _without_line(line: Statement) -> Change:
    """With the blank lines that set it apart, if it was a section by itself."""
    text = line.module.text
    start, end = line.module.line_starts[line.line - 1], line.end + 1
    code_above, code_below = text[:start].rstrip("\n"), text[end:].lstrip("\n")
    if line.previous is None:
        is_below_a_comment = line.parent is None and len(code_above) + 1 == start
        return start, end if is_below_a_comment else len(text) - len(code_below), ""
    return len(code_above) + 1 if text[end] == "\n" else start, end, ""
