"""Defines screens, which choose the statements that libcst parses for a rule.

A screen may reject a statement because a word is absent, or because the model rules it out. A rule
must report the same findings with its screen turned off.
"""

from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from itertools import chain

from reactlint.base.query import query
from reactlint.syntax.tree import Module, Statement


class Screen:
    """Picks the statements of a module that are worth parsing for a rule."""

    def __init__(self, *pickers: Callable[[Module], Iterable[Statement]]) -> None:
        self._pickers = pickers

    def pick(self, module: Module) -> list[Statement]:
        """Return the chosen statements. A statement that several pickers choose is repeated."""
        picked: list[Statement] = []
        for picker in self._pickers:
            picked += _picked(module, picker)
        return picked

    def __or__(self, other: "Screen") -> "Screen":
        return Screen(*self._pickers, *other._pickers)

    def where(self, keep: Callable[[Statement], object]) -> "Screen":
        """Return a screen that keeps only the statements which `keep` accepts."""
        return Screen(lambda module: filter(keep, self.pick(module)))

    def holding(self, *pieces: str) -> "Screen":
        """Return a screen that keeps only the statements whose code contains one of the pieces.

        Strings and comments are not searched.
        """
        return self.where(lambda statement: any(map(statement.code.__contains__, pieces)))

    def only_if(self, wanted: Callable[[Module], object]) -> "Screen":
        """Return a screen that picks nothing in a module unless `wanted` accepts the module."""
        return Screen(lambda module: self.pick(module) if wanted(module) else ())

    def blocks(self, *keywords: str) -> "Screen":
        """Return a screen for the enclosing headers. `blocks("def")` picks the functions."""

        def pick(module: Module) -> Iterable[Statement]:
            for statement in self.pick(module):
                header: Statement | None = statement
                while header:
                    if header.keyword in keywords:
                        yield header
                    header = header.parent

        return Screen(pick)


@query()
def _picked(module: Module, pick: Callable[[Module], Iterable[Statement]]) -> list[Statement]:
    """Return what a picker chooses. It is remembered, because rules share parts of screens."""
    return list(pick(module))


EVERYTHING = Screen(lambda module: module.statements)


def words(*names: str) -> Screen:
    """Return a screen for statements with one of these words or its alias. `*` is a wildcard."""
    plain = frozenset(name for name in names if "*" not in name)
    wild = [name for name in names if "*" in name]
    stems = {max(glob.split("*"), key=len) for glob in wild}

    def wanted(module: Module) -> frozenset[str]:
        present = (stem for stem in stems if stem in module.code)
        found = (word for stem in present for word in module.words if stem in word)
        matched = [word for word in found if any(fnmatchcase(word, glob) for glob in wild)]
        return module.with_aliases(plain).union(matched)

    return words_from(wanted)


def words_from(wanted: Callable[[Module], Iterable[str]]) -> Screen:
    """Return a screen for statements that contain one of the words in `wanted(module)`."""

    def pick(module: Module) -> Iterable[Statement]:
        present = module.words.intersection(wanted(module))
        return (statement for word in present for statement in module.scope.mentioning(word))

    return Screen(pick)


def calls_from(wanted: Callable[[Module], Iterable[str]]) -> Screen:
    """Return a screen for statements that call one of the words in `wanted(module)`."""

    def pick(module: Module) -> Iterable[Statement]:
        present = module.words.intersection(wanted(module))
        return (statement for word in present for statement in module.scope.calling(word))

    return Screen(pick)


def keywords(*names: str) -> Screen:
    """Return a screen for statements that start with one of these keywords.

    The empty string stands for expressions and assignments.
    """
    return Screen(lambda module: chain(*(module.by_keyword.get(name, ()) for name in names)))
