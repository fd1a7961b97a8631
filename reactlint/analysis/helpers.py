"""The functions that are written for tests, as against those of the product."""

from collections.abc import Iterable
from typing import Any

from reactlint.analysis import vocabulary
from reactlint.analysis.data_flow import uses_of
from reactlint.analysis.reach import Layer, layers_of
from reactlint.base.query import query
from reactlint.inference import callee_of, value_of
from reactlint.inference.modules import module_name
from reactlint.inference.parameters import match_arguments
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Module, Scope


@query()
def _is_named_as_support(module: Module) -> bool:
    """Test code, or a product's `testing` module."""
    project = module.project
    return (
        project.is_test_code(module.path)
        or module_name(project, module.path) in vocabulary.TEST_SUPPORT
    )


@query()
def _is_loose(module: Module) -> bool:
    """Outside any package."""
    return "." not in module_name(module.project, module.path) and "__init__" not in module.path


def is_test_support(function: Scope, user: Module) -> bool:
    """Whether a function is written for tests, rather than part of the product."""
    module = function.module
    if module.project.is_installed(module.path):
        return False
    # The classes of a loose module are more likely what is being tested.
    is_loose_function = function.parent is module.scope and _is_loose(module)
    return module.path == user.path or _is_named_as_support(module) or is_loose_function


def helper_behind(callee: Site[Any]) -> Scope | None:
    """The function that an expression refers to, if it is written for tests."""
    function = value_of(callee).function
    return function if function and is_test_support(function, callee.module) else None


def uses_in_helper(given: Site[Any]) -> list[Site[Any]] | None:
    """Return where a test helper uses an argument, or None if no such helper is given it."""
    call = given.passed_to
    helper = helper_behind(call.at(call.node.func)) if call else None
    if call is None or helper is None:
        return None
    parameters = match_arguments(helper, callee_of(call).bound is not None, call).by_name
    for name, passed in parameters.items():
        if passed == given and name in signature(helper).parameters:
            return list(uses_of(name, helper))
    return None


def helpers_mentioning(
    module: Module, words: Iterable[str], only_sync: bool = False
) -> frozenset[str]:
    """For a screen: the names of the helpers that hold one of the words, and of their callers.

    `only_sync` leaves those that can block on one: they are not async, and they call it.
    """
    wanted = frozenset(words)
    homes = set[Module]().union(*map(_support_in_layer, layers_of(module)))
    shared = frozenset[str]().union(*(_holders(home, wanted, only_sync) for home in homes))
    own = _holders(module, wanted, only_sync) - shared
    # Asked apart, the shared names make a question that many test files have in common.
    callers = (
        _holders(home, home.words_among(names), only_sync)
        for names in filter(None, (shared, own))
        for home in (module, *homes)
    )
    return module.with_aliases(shared.union(own, *callers))


@query()
def _support_in_layer(layer: Layer) -> list[Module]:
    return [it for it in layer.modules if _is_named_as_support(it) or _is_loose(it)]


@query()
def _holders(module: Module, words: frozenset[str], only_sync: bool) -> frozenset[str]:
    present = module.words_among(module.with_aliases(words))
    lines_with = module.scope.calling if only_sync else module.scope.mentioning
    scopes = {line.scope for word in present for line in lines_with(word)}
    functions = (it for it in scopes if it.is_function and not (only_sync and it.is_async))
    return frozenset(it.called_as for it in functions if not it.name.startswith("test"))
