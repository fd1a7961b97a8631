"""Read suppression comments, apply them, and find those that suppress nothing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reactlint.authoring.rule import Rule
from reactlint.base.findings import UNREADABLE
from reactlint.engine.catalogue import Catalogue
from reactlint.syntax.tree import Module, Statement

_DIRECTIVE = re.compile(r"#\s*reactlint\s*:\s*(?:(ignore(?:-file)?)\s*\[([^\]]*)\]|[^#]*)")
_NOQA = re.compile(r"#\s*(?i:noqa)\s*:\s*((?:[A-Z]+[0-9]+[,\s]*)+)")

# A blocking sleep that is suppressed for flake8-async or ruff needs no second comment.
_SAME_FINDING = {"ASYNC251": "RL304"}


class Suppression(NamedTuple):
    offsets: tuple[int, int]
    selector: str
    """The rule as the comment spells it, or "" if the comment is malformed."""
    codes: frozenset[str]
    statements: tuple[Statement, ...] | None
    """The statements that the comment covers, or None for the whole file."""
    is_noqa: bool = False


class Suppressions:
    def __init__(self, module: Module, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._all = list(_read_suppressions(module, catalogue))
        self._used: set[Suppression] = set()
        self._by_statement: dict[Statement | None, list[Suppression]] = {}
        for suppression in self._all:
            for key in (None,) if suppression.statements is None else suppression.statements:
                self._by_statement.setdefault(key, []).append(suppression)

    def hide(self, rule: Rule, statement: Statement | None) -> bool:
        """Return True if a comment suppresses the rule here, and mark that comment as used."""
        nearby = [found for key in {statement, None} for found in self._by_statement.get(key, ())]
        applied = {suppression for suppression in nearby if rule.code in suppression.codes}
        self._used |= applied
        return bool(applied)

    def unused(self, ran: set[str], own_code: str) -> Iterator[tuple[Suppression, str, str]]:
        """Yield each suppression that had no effect, with a message and a help line."""
        for comment in self._all:
            if comment.is_noqa or comment in self._used or comment.codes == {own_code}:
                continue
            if not comment.selector:
                yield (
                    comment,
                    "this comment names no rule",
                    "write `# reactlint: ignore[rule-name]`",
                )
            elif not comment.codes and self._catalogue.is_complete:
                advice = "`reactlint rules` lists the rules" + self._catalogue.suggest(
                    comment.selector
                )
                yield comment, f"there is no rule `{comment.selector}`", advice
            elif comment.codes and comment.codes <= ran:
                yield (
                    comment,
                    f"`{comment.selector}` has nothing to suppress here",
                    "remove it from the comment",
                )


def _read_suppressions(module: Module, catalogue: Catalogue) -> Iterator[Suppression]:
    text = module.text
    for start, end in module.comments:
        if found := _DIRECTIVE.search(text, start, end):
            statements = (
                None
                if found[1] == "ignore-file"
                else _covered_statements(module, start, above=True)
            )
            for selector in re.findall(r"[^\s,]+", found[2] or "") or [""]:
                codes = frozenset(
                    rule.code
                    for rule in catalogue.matching(selector)
                    # Only RL900's full code or name may leave code unchecked.
                    if rule.code != UNREADABLE or selector.lower() in (rule.code.lower(), rule.name)
                )
                yield Suppression(found.span(), selector, codes, statements)
        if found := _NOQA.search(text, start, end):
            codes = frozenset(
                _SAME_FINDING.get(code, code) for code in re.findall(r"\w+", found[1])
            )
            yield Suppression(
                found.span(), "noqa", codes, _covered_statements(module, start, above=False), True
            )


def _covered_statements(module: Module, comment: int, above: bool) -> tuple[Statement, ...]:
    """Return the statements on the comment's line.

    With `above`, a comment on a line of its own covers the statements right below it.
    """
    statements, code = module.statements, module.code
    if not statements:
        return ()
    last = module.statement_at(comment)
    if last.start < comment and "\n" not in code[last.end : comment]:
        index = last.index
        while index and "\n" not in code[statements[index - 1].end : statements[index].start]:
            index -= 1
        return tuple(statements[index : last.index + 1])
    first = last.index + 1 if last.start < comment else 0
    if not above or first == len(statements):
        return ()
    if re.search(r"\n\s*\n", module.text[comment : statements[first].start]):
        return ()
    index = first
    while index + 1 < len(statements) and (
        statements[index].keyword == "@"
        or "\n" not in code[statements[index].end : statements[index + 1].start]
    ):
        index += 1
    return tuple(statements[first : index + 1])
