"""Resolves a call on an unknown receiver by looking up the project's methods of that name."""

from io import StringIO
from pathlib import Path

import libcst as cst

from reactlint.analysis import vocabulary
from reactlint.analysis.reach import Layer, layers_of
from reactlint.base.query import query
from reactlint.inference import Kind, Value, callee_of, lineage, member, value_of
from reactlint.inference.calls import result_of_any_call
from reactlint.inference.functions import full_name
from reactlint.inference.parameters import match_arguments
from reactlint.syntax.nodes import last_name
from reactlint.syntax.questions import method_names_in
from reactlint.syntax.site import Site, receiver
from reactlint.syntax.tree import Module, Scope

_BUILT_IN_MEMBERS = frozenset(
    name for kind in (list, dict, set, str, Path, StringIO) for name in dir(kind)
)
_EVERYDAY_VERBS = (vocabulary.TIDYING, vocabulary.STARTING, vocabulary.SENDING, vocabulary.READING)


def async_method_for(call: Site[cst.Call]) -> Scope | None:
    """Return a method that the call may reach, if every method that it may reach is async."""
    callee, owner = callee_of(call), receiver(call)
    if callee.is_known or owner is None or not _comes_from_the_product(callee):
        return None
    methods = methods_named(call.module, last_name(call.node))
    if cls := value_of(owner).scope:
        methods = [method for method in methods if _is_defined_in_subclass(method, cls)]
    if not all(map(_gives_a_coroutine, methods)):
        return None
    fitting = (method for method in methods if match_arguments(method, True, call).can_bind)
    return next(fitting, None)


def _is_defined_in_subclass(method: Scope, cls: Scope) -> bool:
    ancestors = lineage(method.parent) if method.parent else []
    return any(ancestor.scope and ancestor.scope.is_same_as(cls) for ancestor in ancestors)


def _gives_a_coroutine(method: Scope) -> bool:
    """Return True if a method returns a coroutine, even after its decorators and class hooks."""
    if not method.is_async or method.module.is_a_stub or method.parent is None:
        return False
    instance = Value(Kind.INSTANCE, full_name(method.parent), method.parent)
    result = result_of_any_call(member(instance, method.name))
    return result is not None and result.kind is Kind.COROUTINE


def _comes_from_the_product(callee: Value) -> bool:
    """Return True if the last known value in a callee's trail is defined in the product."""
    known = next((step for step in callee.trail() if step.is_known), None)
    if known is None or known.scope is None or known.kind is Kind.MODULE:
        return False
    module = known.scope.module
    return not (
        module.project.is_test_code(module.path) or module.project.is_installed(module.path)
    )


@query()
def methods_named(module: Module, name: str) -> list[Scope]:
    """Return the methods of this name in a module's reach, or none if the name is too common."""
    is_one_word = len(vocabulary.words_of(name)) == 1
    is_everyday = is_one_word and any(name in verbs for verbs in _EVERYDAY_VERBS)
    if is_everyday or name in _BUILT_IN_MEMBERS:
        return []
    defining_modules = [
        defining_module
        for layer in layers_of(module)
        for defining_module in _modules_by_method(layer).get(name, ())
    ]
    return [
        method
        for defining_module in (module, *defining_modules)
        for method in _methods_in(defining_module).get(name, ())
    ]


@query()
def _modules_by_method(layer: Layer) -> dict[str, list[Module]]:
    found: dict[str, list[Module]] = {}
    for module in sorted(layer.modules, key=lambda module: module.path):
        for name in method_names_in(module):
            found.setdefault(name, []).append(module)
    return found


@query()
def _methods_in(module: Module) -> dict[str, list[Scope]]:
    found: dict[str, list[Scope]] = {}
    for statement in module.by_keyword["def"]:
        if statement.defines and statement.scope.is_class:
            found.setdefault(statement.defines.name, []).append(statement.defines)
    return found
