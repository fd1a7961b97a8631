"""Which functions and classes pytest and unittest collect as tests."""

from __future__ import annotations

from fnmatch import fnmatchcase

from reactlint.base.query import query
from reactlint.inference import marks, members
from reactlint.syntax.tree import Scope


def fixture_mark(function: Scope) -> marks.Mark | None:
    """`pytest.fixture`, or a plugin's own such as `async_fixture`."""
    for mark in marks.decorators_of(function) if function.decorators else ():
        if any(name.split("_")[-1] == "fixture" for name in mark.names):
            return mark
    return None


def is_fixture(function: Scope) -> bool:
    return fixture_mark(function) is not None


def _is_named_as(name: str, patterns: tuple[str, ...]) -> bool:
    return any(name.startswith(it) or fnmatchcase(name, it) for it in patterns)


@query(on_cycle=False)
def is_test(function: Scope) -> bool:
    """By its name and place. A method counts in any class, as a subclass may collect it."""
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
    """pytest-describe collects the functions in it, as if it were a class."""
    prefixes, parent = scope.module.project.layout.pytest.describe_prefixes, scope.parent
    if not (scope.is_function and scope.name.startswith(prefixes) and parent) or scope.is_async:
        return False
    return parent.header is None or is_describe_block(parent)


def is_collected(cls: Scope) -> bool:
    """Whether a class's own tests run, and not only those of its subclasses."""
    patterns = cls.module.project.layout.pytest.python_classes
    has_foreign_base = any(
        not it.scope and it.name != "builtins.object" for it in members.lineage(cls)
    )
    return _is_named_as(cls.name, patterns) or has_foreign_base


def subclasses_of(cls: Scope) -> list[Scope]:
    """Those in its own module that name it as a base."""
    named = (it.defines for it in cls.module.scope.mentioning(cls.name) if it.keyword == "class")
    return [it for it in named if it and any(base.scope is cls for base in members.lineage(it)[1:])]
