"""Decides which functions and classes pytest and unittest collect as tests."""

from __future__ import annotations

from fnmatch import fnmatchcase

from reactlint.base.query import query
from reactlint.inference import marks, members
from reactlint.syntax.tree import Scope


def fixture_mark(function: Scope) -> marks.Mark | None:
    """Return a function's `pytest.fixture` decorator, or a plugin's such as `async_fixture`."""
    for mark in marks.decorators_of(function) if function.decorators else ():
        if any(name.split("_")[-1] == "fixture" for name in mark.names):
            return mark
    return None


def is_fixture(function: Scope) -> bool:
    return fixture_mark(function) is not None


def _is_named_as(name: str, patterns: tuple[str, ...]) -> bool:
    return any(name.startswith(pattern) or fnmatchcase(name, pattern) for pattern in patterns)


@query(on_cycle=False)
def is_test(function: Scope) -> bool:
    """Return True if a function has the name and the position of a test.

    The name of its class does not matter, because a subclass may be collected.
    """
    if not function.is_function or function.parent is None or is_describe_block(function):
        return False
    patterns = ("test", *function.module.project.layout.pytest.python_functions)
    if is_describe_block(function.parent):
        is_placed = (
            not function.name.startswith("_")
            and len(function.parent.mentioning(function.name)) == 1
        )
    else:
        is_nested = any(scope.is_function for scope in function.parent.outward())
        is_placed = not is_nested and _is_named_as(function.name, patterns)
    return is_placed and not is_fixture(function)


def is_describe_block(scope: Scope) -> bool:
    """Return True if pytest-describe collects the functions inside this function."""
    prefixes, parent = scope.module.project.layout.pytest.describe_prefixes, scope.parent
    if not (scope.is_function and scope.name.startswith(prefixes) and parent) or scope.is_async:
        return False
    return parent.header is None or is_describe_block(parent)


def is_collected(cls: Scope) -> bool:
    """Return True if a class's own tests run, and not only those of its subclasses."""
    patterns = cls.module.project.layout.pytest.python_classes
    has_foreign_base = any(
        not base.scope and base.name != "builtins.object" for base in members.lineage(cls)
    )
    return _is_named_as(cls.name, patterns) or has_foreign_base


def subclasses_of(cls: Scope) -> list[Scope]:
    """Return the classes in the same module that name a class as a base."""
    named = (
        header.defines
        for header in cls.module.scope.mentioning(cls.name)
        if header.keyword == "class"
    )
    return [
        other
        for other in named
        if other and any(base.scope is cls for base in members.lineage(other)[1:])
    ]
