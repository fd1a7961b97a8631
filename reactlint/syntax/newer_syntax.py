"""Lets `ast` read a module that was written for a newer Python than the running one."""

import ast

from reactlint.config.project import Project
from reactlint.syntax.outline import read_module
from reactlint.syntax.parse import code_for, surrounded
from reactlint.syntax.tree import Statement

_PLACEHOLDERS = {
    "@": "@_",
    "assert": "assert _",
    "except": "except _:",
    "for": "for _ in _:",
    **{word: f"{word} _:" for word in ("case", "elif", "if", "match", "while", "with")},
}


def without_newer_syntax(text: str, project: Project) -> str:
    """Return the source with a placeholder for each statement that only libcst can parse.

    Blocks, line numbers, the names of functions and the bases of classes are kept.
    """
    module = read_module("", text, project)
    pieces: list[str] = []
    done = 0
    for statement in module.statements:
        if _is_newer(statement):
            line_breaks = " \\\n" * statement.text.count("\n")
            keyword, space, rest = _placeholder(statement).partition(" ")
            pieces += (module.text[done : statement.start], keyword, line_breaks, space, rest)
            done = statement.end
    return "".join([*pieces, module.text[done:]])


def _is_newer(statement: Statement) -> bool:
    try:
        ast.parse(surrounded(statement.keyword, statement.text))
    except SyntaxError:
        _ = statement.tree  # Parsing records any damage.
        return statement not in statement.module.damage
    return False


def _placeholder(statement: Statement) -> str:
    if statement.defines and statement.defines.is_class:
        bases = ", ".join(code_for(base.value) for base in statement.node.bases)
        return f"class {statement.defines.name}({bases}):"
    if statement.defines:
        return f"def {statement.defines.name}():"
    if statement.keyword == "except" and statement.code[len("except") :].lstrip()[0] == "*":
        return "except* _:"
    return _PLACEHOLDERS.get(statement.keyword, "del _")
