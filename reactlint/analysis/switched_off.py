"""Recognises tests that their authors have skipped or renamed so that they do not run."""

from reactlint.analysis import flow, vocabulary
from reactlint.analysis.references import references
from reactlint.analysis.roles import is_shared
from reactlint.base.query import query
from reactlint.inference.collection import is_test
from reactlint.inference.marks import marks_of
from reactlint.syntax.tree import Scope, Statement

_SKIPS = ("pytest.mark.skip", "unittest.skip")


def is_always_skipped(statement: Statement) -> bool:
    """Return True if a statement's function has a skip mark, or starts with a call that skips."""
    function = statement.scope
    if not function.is_function:
        return False
    first = next(
        (candidate for candidate in function.statements if not candidate.does_nothing), statement
    )
    is_marked = any(mark.name in _SKIPS for mark in marks_of(function))
    return is_marked or (first is not statement and flow.skips(first))


def is_in_a_renamed_test(statement: Statement) -> bool:
    """Return True if a statement is in a test that was switched off by its name."""
    function = next(filter(is_shared, statement.scope.outward()), None)
    return function is not None and function.is_function and _was_renamed(function)


@query(on_cycle=False)
def _was_renamed(function: Scope) -> bool:
    """Return True for a function like `xtest_opens` that nothing collects, registers or calls."""
    module = function.module
    if not vocabulary.SWITCHED_OFF.start(function.name) or is_test(function):
        return False
    is_registered = any(not mark.name.startswith("pytest.mark.") for mark in marks_of(function))
    gives_a_result = any(
        statement.keyword == "return" and statement.node.value for statement in function.statements
    )
    is_used = is_registered or gives_a_result or references(function)
    return module.project.layout.is_test_file(module.path) and not is_used
