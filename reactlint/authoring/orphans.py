"""Removes the imports that fixes have left unused."""

from collections.abc import Iterator

import libcst as cst

from reactlint.authoring.edits import has_comment, has_own_lines
from reactlint.authoring.rule import Change
from reactlint.syntax.parse import code_for
from reactlint.syntax.tree import Module, Statement


def orphaned_import(before: Module, after: Module) -> Change | None:
    """Return the edit that removes one import which the fixes have left unused, or None."""
    used = {
        (statement.scope.dotted_name, name)
        for statement, name in _imported(before)
        if _is_used(statement, name)
    }
    for statement, name in _imported(after):
        if (statement.scope.dotted_name, name) in used and not _is_used(statement, name):
            return _without_name(statement, name)
    return None


def _imported(module: Module) -> Iterator[tuple[Statement, str]]:
    """Yield the imported names that can be removed without emptying a block or losing a comment."""
    for statement in module.statements:
        is_direct = statement.parent is None or statement.scope.header is statement.parent
        is_alone = (
            statement.imports and has_own_lines(statement) and module.text[statement.end] == "\n"
        )
        if is_alone and is_direct and statement.next and not has_comment(statement):
            yield from ((statement, import_.binds) for import_ in statement.imports)


def _is_used(importer: Statement, name: str) -> bool:
    start, end = importer.scope.offsets
    return any(
        name in statement.reads or _may_be_quoted(statement, name)
        for statement in importer.module.statements
        if start <= statement.start < end and name in statement.text and not statement.imports
    )


def _may_be_quoted(statement: Statement, name: str) -> bool:
    """Return True if a quoted annotation, or a statement that does not parse, may use a name."""
    annotations = statement.tree.find(cst.Annotation)
    return statement in statement.module.damage or any(
        name in code_for(node.annotation) for node in annotations
    )


def _without_name(statement: Statement, name: str) -> Change:
    aliases = statement.node.names
    kept = [
        alias
        for alias, import_ in zip(aliases, statement.imports, strict=True)
        if import_.binds != name
    ]
    if not kept:
        return _without_line(statement)
    kept[-1] = kept[-1].with_changes(comma=aliases[-1].comma)
    return statement.start, statement.end, code_for(statement.node.with_changes(names=kept))


def _without_line(statement: Statement) -> Change:
    """Return the edit that removes an import, and its blank lines if it was a whole section."""
    text = statement.module.text
    start, end = statement.module.line_starts[statement.line - 1], statement.end + 1
    code_above, code_below = text[:start].rstrip("\n"), text[end:].lstrip("\n")
    if statement.previous is None:
        is_below_a_comment = statement.parent is None and len(code_above) + 1 == start
        return start, end if is_below_a_comment else len(text) - len(code_below), ""
    return len(code_above) + 1 if text[end] == "\n" else start, end, ""
