"""The screen that the rules about the clock share."""

from collections.abc import Iterator

from reactlint.api import Module, Screen, Statement


def assertions_beside(wanted: Screen) -> Screen:
    """The assertions of each function in which a screen picks something."""
    functions = wanted.blocks("def")

    def pick(module: Module) -> Iterator[Statement]:
        for header in dict.fromkeys(functions.pick(module)):
            lines = module.statements[header.index : header.stop]
            yield from (line for line in lines if "assert" in line.code)

    return Screen(pick)
