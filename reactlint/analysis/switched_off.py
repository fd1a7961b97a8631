"""Tests that their authors have taken out of the run."""

from reactlint.analysis import flow, vocabulary
from reactlint.analysis.references import references
from reactlint.analysis.roles import is_shared
from reactlint.base.query import query
from reactlint.inference.collection import is_test
from reactlint.inference.marks import marks_of
from reactlint.syntax.tree import Scope, Statement

_SKIPS = ("pytest.mark.skip", "unittest.skip")


def is_always_skipped(statement: Statement) -> bool:
    """By a mark, or by a call that the function opens with."""
    function = statement.scope
    if not function.is_function:
        return False
    first = next((line for line in function.statements if not line.does_nothing), statement)
    is_marked = any(mark.name in _SKIPS for mark in marks_of(function))
    return is_marked or (first is not statement and flow.skips(first))


def is_in_a_renamed_test(statement: Statement) -> bool:
    function = next(filter(is_shared, statement.scope.outward()), None)
    return function is not None and function.is_function and _was_renamed(function)


@query(on_cycle=False)
def _was_renamed(function: Scope) -> bool:
    """It is named like `xtest_opens`, and nothing collects, registers or calls it."""
    module = function.module
    if not vocabulary.SWITCHED_OFF.start(function.name) or is_test(function):
        return False
    is_registered = any(not it.name.startswith("pytest.mark.") for it in marks_of(function))
    gives_a_result = any(it.keyword == "return" and it.node.value for it in function.statements)
    is_used = is_registered or gives_a_result or references(function)
    return module.project.layout.is_test_file(module.path) and not is_used
