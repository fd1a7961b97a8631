"""Decides where a new import goes, so that sorted imports stay sorted."""

import os
import re
import sys
from fnmatch import fnmatchcase
from itertools import dropwhile, takewhile

from reactlint.authoring.rule import Change
from reactlint.config.style import Style, style_of
from reactlint.inference.modules import module_name
from reactlint.syntax.imports import STAR, Import
from reactlint.syntax.tree import Module, Statement

_SECTIONS = ("future", "standard-library", "third-party", "first-party", "local-folder")


def new_import(module: Module, package: str, name: str) -> Change:
    """Return the edit that adds `from package import name`, or `import package`, to a module."""
    style, new = style_of(module.project, module.folder), Import(0, package, name, "")
    text = f"from {package} import {name}\n" if name else f"import {package}\n"
    preamble = list(takewhile(lambda first: first.imports or first.does_nothing, module.statements))
    code = dropwhile(lambda first: not first.imports and not first.defines, module.statements)
    block = list(takewhile(lambda statement: statement.imports and statement.parent is None, code))
    if not block:
        return _first_import(module, preamble, text)
    if name and not style.isort("force-single-line"):
        for statement in block:
            if joined := _joined(statement, new):
                return joined
    section, rank = _rank(new, module, style)
    ranks = {statement: _rank(statement.imports[0], module, style) for statement in block}
    peers = [statement for statement in block if ranks[statement][0] == section]
    above = [statement for statement in peers or block if ranks[statement] < (section, rank)]
    gap = "" if peers else "\n"
    if above:
        at = module.code.index("\n", above[-1].end) + 1
        return at, at, gap + text
    first = (peers or block)[0]
    at = module.line_starts[first.line - 1] if first is block[0] else _above_its_comments(first)
    return at, at, text + gap


def _first_import(module: Module, preamble: list[Statement], text: str) -> Change:
    if preamble:
        at = module.code.index("\n", preamble[-1].end) + 1
        return at, at, "\n" + text
    # Below a shebang, a coding cookie or a licence; above a comment that belongs to the code.
    header = re.match(r"(#.*\n)+\n|(#!.*\n)?(#.*coding[:=].*\n)?", module.text)
    at = header.end() if header else 0
    return at, at, text + ("\n" if module.text[at] == "\n" else "\n\n")


def _above_its_comments(statement: Statement) -> int:
    module, number = statement.module, statement.line - 1
    starts = module.line_starts
    while number and module.text[starts[number - 1]] == "#" != module.code[starts[number - 1]]:
        number -= 1
    return starts[number]


def _joined(statement: Statement, new: Import) -> Change | None:
    """Return the edit that adds a name to a one-line import from the same module, if any."""
    is_plain = all(old.member not in ("", STAR) and not old.alias for old in statement.imports)
    is_plain = is_plain and "\n" not in statement.text and not statement.code.startswith("lazy")
    if statement.imports[0][:2] != new[:2] or not is_plain:
        return None
    names = sorted(import_.member for import_ in (*statement.imports, new))
    return statement.start, statement.end, f"from {new.module} import {', '.join(names)}"


def _rank(found: Import, module: Module, style: Style) -> tuple[int, tuple[object, ...]]:
    """Return the number of an import's section, and its sort key within that section."""
    order = [*style.isort_list("section-order"), *_SECTIONS, *style.own_sections]
    is_from = bool(found.member) and not style.isort("force-sort-within-sections")
    place = is_from, found.module.lower(), found.member
    return order.index(_section(found, module, style)), place


def _section(found: Import, module: Module, style: Style) -> str:
    top = found.module.partition(".")[0]
    if found.level or top == "__future__":
        return "local-folder" if found.level else "future"
    known = {section: style.isort_list(f"known-{section}") for section in _SECTIONS}
    for section, listed in (known | style.own_sections).items():
        if any(fnmatchcase(name, pattern) for pattern in listed for name in (top, found.module)):
            return section
    if top in sys.stdlib_module_names:
        return "standard-library"
    project = module.project
    *folders, last = found.module.split(".")
    parents = (os.path.join(root, *folders) for root in style.source_folders)
    entries = f"{last}/", f"{last}.py"
    is_here = any(not project.listing(parent).isdisjoint(entries) for parent in parents)
    is_own_package = module_name(project, module.path).startswith(f"{top}.")
    return "first-party" if is_here or is_own_package else "third-party"
