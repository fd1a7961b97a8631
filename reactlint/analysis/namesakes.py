"""What the project's own definitions say about a method whose receiver is not known."""

from io import StringIO
from pathlib import Path

import libcst as cst

from reactlint.analysis import vocabulary
from reactlint.analysis.reach import Layer, layers_of
from reactlint.base.query import query
from reactlint.inference import Kind, Value, callee_of, lineage, value_of
from reactlint.inference.calls import result_of_any_call
from reactlint.inference.decorators import PROPERTIES, defined
from reactlint.inference.marks import decorator_names
from reactlint.inference.parameters import match_arguments
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, receiver
from reactlint.syntax.tree import Module, Scope

_BUILT_IN_MEMBERS = frozenset(
    name for kind in (list, dict, set, str, Path, StringIO) for name in dir(kind)
)
_EVERYDAY_VERBS = (vocabulary.TIDYING, vocabulary.STARTING, vocabulary.SENDING, vocabulary.READING)


def async_namesake(call: Site[cst.Call]) -> Scope | None:
    """A method that the call may reach, if all in the test's reach that it may are async."""
    callee, owner = callee_of(call), receiver(call)
    if callee.is_known or owner is None or not _comes_from_the_product(callee):
        return None
    methods = namesakes(call.module, last_name(call.node))
    if cls := value_of(owner).scope:
        methods = [it for it in methods if _belongs_to_an_heir(it, cls)]
    if not all(map(_gives_a_coroutine, methods)):
        return None
    return next((it for it in methods if match_arguments(it, True, call).can_bind), None)


def _belongs_to_an_heir(method: Scope, cls: Scope) -> bool:
    ancestors = (it.scope for it in lineage(method.parent)) if method.parent else ()
    return any(it and it.is_same_as(cls) for it in ancestors)


def _gives_a_coroutine(method: Scope) -> bool:
    is_a_property = not PROPERTIES.isdisjoint(decorator_names(method))
    if not method.is_async or is_a_property or method.module.is_a_stub:
        return False
    result = result_of_any_call(defined(method, None))
    return result is not None and result.kind is Kind.COROUTINE


def _comes_from_the_product(callee: Value) -> bool:
    """The last thing that is known on the way to it is the product's, and no mock or library's."""
    known = next((it for it in callee.trail() if it.is_known), None)
    module = known.scope.module if known and known.scope else None
    if module is None or (known and known.kind is Kind.MODULE):
        return False
    return not (
        module.project.is_test_code(module.path) or module.project.is_installed(module.path)
    )


@query()
def namesakes(module: Module, name: str) -> list[Scope]:
    """The methods of this name in a module's reach. None for a name that any object may have."""
    is_one_word = len(vocabulary.words_of(name)) == 1
    if name in _BUILT_IN_MEMBERS or (is_one_word and any(name in it for it in _EVERYDAY_VERBS)):
        return []
    indexes = (_methods_in(module), *map(_methods_in_layer, layers_of(module)))
    return [it for index in indexes for it in index.get(name, ())]


@query()
def _methods_in_layer(layer: Layer) -> dict[str, list[Scope]]:
    found: dict[str, list[Scope]] = {}
    for module in sorted(layer.modules, key=lambda it: it.path):
        for name, methods in _methods_in(module).items():
            found.setdefault(name, []).extend(methods)
    return found


@query()
def _methods_in(module: Module) -> dict[str, list[Scope]]:
    found: dict[str, list[Scope]] = {}
    for line in module.by_keyword["def"]:
        if line.defines and line.scope.is_class:
            found.setdefault(line.defines.name, []).append(line.defines)
    return found
