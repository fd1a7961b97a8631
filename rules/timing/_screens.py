"""The screen that the rules on clocks share."""

from collections.abc import Iterator

from reactlint.api import Module, Screen, Statement


def assertions_beside(wanted: Screen) -> Screen:
    """Return a screen for the assertions of each function in which `wanted` picks a statement."""
    functions = wanted.blocks("def")

    def pick(module: Module) -> Iterator[Statement]:
        for header in dict.fromkeys(functions.pick(module)):
            statements = module.statements[header.index : header.stop]
            yield from (statement for statement in statements if "assert" in statement.code)

    return Screen(pick)
