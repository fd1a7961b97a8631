"""Tells test helpers from the functions of the product."""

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
def _is_support_module(module: Module) -> bool:
    """Return True for test code, and for a product's module with a name such as `testing`."""
    project = module.project
    return (
        project.is_test_code(module.path)
        or module_name(project, module.path) in vocabulary.TEST_SUPPORT
    )


@query()
def _is_standalone(module: Module) -> bool:
    """Return True if a module is outside any package."""
    return "." not in module_name(module.project, module.path) and "__init__" not in module.path


def is_test_support(function: Scope, user: Module) -> bool:
    """Return True if a function that `user` calls is written for tests, not for the product."""
    module = function.module
    if module.project.is_installed(module.path):
        return False
    # Methods do not count, because the classes of a standalone module are usually under test.
    is_standalone_function = function.parent is module.scope and _is_standalone(module)
    return module.path == user.path or _is_support_module(module) or is_standalone_function


def helper_behind(callee: Site[Any]) -> Scope | None:
    """Return the function that an expression refers to, if it is a test helper."""
    function = value_of(callee).function
    return function if function and is_test_support(function, callee.module) else None


def uses_in_helper(given: Site[Any]) -> list[Site[Any]] | None:
    """Return the uses of an argument inside a test helper, or None if it goes to no helper."""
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
    """Return the names of the helpers that mention one of the words, and of their callers.

    Screens use this. With `only_sync`, a helper counts only if it is not async and calls one of the
    words, so that it can block on that call.
    """
    wanted = frozenset(words)
    helper_modules = set[Module]().union(*map(_helper_modules_in, layers_of(module)))
    shared = frozenset[str]().union(
        *(
            _functions_mentioning(helper_module, wanted, only_sync)
            for helper_module in helper_modules
        )
    )
    own = _functions_mentioning(module, wanted, only_sync) - shared
    # The shared names get their own query, so that many test files can reuse its answer.
    callers = (
        _functions_mentioning(helper_module, helper_module.words_among(names), only_sync)
        for names in filter(None, (shared, own))
        for helper_module in (module, *helper_modules)
    )
    return module.with_aliases(shared.union(own, *callers))


@query()
def _helper_modules_in(layer: Layer) -> list[Module]:
    return [
        module for module in layer.modules if _is_support_module(module) or _is_standalone(module)
    ]


@query()
def _functions_mentioning(module: Module, words: frozenset[str], only_sync: bool) -> frozenset[str]:
    """Return the names of a module's functions, other than tests, that mention one of the words."""
    present = module.words_among(module.with_aliases(words))
    statements_with = module.scope.calling if only_sync else module.scope.mentioning
    scopes = {statement.scope for word in present for statement in statements_with(word)}
    functions = (
        scope for scope in scopes if scope.is_function and not (only_sync and scope.is_async)
    )
    return frozenset(
        function.called_as for function in functions if not function.name.startswith("test")
    )
