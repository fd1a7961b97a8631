"""Decides whether a test, or code that it reaches, has replaced a function with a stand-in."""

import re
from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.analysis.patches import Patch, patches_in
from reactlint.analysis.reach import Layer, layers_of
from reactlint.analysis.set_up import set_up_of
from reactlint.base.query import query
from reactlint.inference import Kind, Value, callee_of, class_names, libraries, member, value_of
from reactlint.inference.calls import result_of_call
from reactlint.inference.collection import is_fixture, is_test
from reactlint.inference.mocks import is_mock, mock_factory
from reactlint.inference.naming import resolve
from reactlint.inference.results import returned
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, receiver
from reactlint.syntax.tree import Module

_MAX_FORWARDS = 3


def stand_ins_for(call: Site[cst.Call]) -> list[Patch]:
    """Return the patches of the function's name, of its class, and of what it forwards to."""
    callee = callee_of(call)
    names, function = [last_name(call.node)], callee.function
    names += (step.name.rpartition(".")[2] for step in callee.trail() if step.kind is Kind.CLASS)
    for _ in range(_MAX_FORWARDS):
        results = returned(function, None) if function and not function.is_async else iter(())
        forward = next((result for result in results if type(result.node) is cst.Call), None)
        if forward is None:
            break
        names += [last_name(inner.node) for inner in forward.find(cst.Call)]
        function = callee_of(forward).function
    set_up = set_up_of(call.scope)
    return [patch for name in filter(None, names) for patch in set_up.patches(name)]


def replaces_with_sync(patch: Patch, call: Site[cst.Call]) -> bool:
    """Return True if a patch may give the call a stand-in that returns nothing to await.

    With no replacement given, `patch` makes a mock that is async only for an `async def`.
    """
    given, callee = patch.replacement, call.at(call.node.func)
    if not _may_apply(patch, callee):
        return False
    if given is None:
        return patch.name == last_name(call.node) and _is_plain_function(value_of(callee))
    is_async = last_name(given.node) == "AsyncMock"
    return not (is_async or result_of_call(value_of(given), None).is_awaitable)


def _is_plain_function(callee: Value) -> bool:
    if callee.kind is Kind.EXTERNAL:
        return not libraries.is_coroutine_function(callee.name)
    return callee.function is not None and not callee.function.is_async


def holds_a_mock(site: Site[Any]) -> bool:
    """Return True if an expression is a mock, or is a path that the test has patched with one."""
    if is_mock(value_of(site)):
        return True
    for patch in set_up_of(site.scope).patches(last_name(site.node)):
        given = value_of(patch.replacement) if patch.replacement else None
        if (given is None or is_mock(given) or mock_factory(given)) and _may_apply(patch, site):
            return True
    # The members of a patched class or module are mocks too, whatever their definitions say.
    is_a_definition = value_of(site).kind in (Kind.FUNCTION, Kind.CLASS, Kind.EXTERNAL)
    owner = _owner_of(site) if is_a_definition and type(site.node) is cst.Attribute else None
    return owner is not None and not is_mock(value_of(owner)) and holds_a_mock(owner)


def _owner_of(attribute: Site[Any]) -> Site[Any]:
    return attribute.at(attribute.node.value)


def _may_apply(patch: Patch, path: Site[Any]) -> bool:
    """Return True unless a patch is not active at this use, or targets an unrelated class."""
    start, use = patch.at.statement, path.statement
    if start.scope is use.scope and (
        start.index > use.index or (start.keyword == "with" and not start.contains(use))
    ):
        return False
    is_the_member = type(path.node) is cst.Attribute and patch.name == last_name(path.node)
    if not is_the_member or patch.owner is None or _owner_of(path).path == patch.owner.path:
        return True
    classes, patched = class_names(value_of(_owner_of(path))), class_names(value_of(patch.owner))
    return not (classes and patched) or patched[0] in classes


def is_reassigned_in_reach(call: Site[cst.Call]) -> bool:
    """Return True if code that the test reaches assigns to the library function that it calls.

    After `threading.Thread = TaskThread`, the tables no longer say what that name does.
    """
    callee = callee_of(call)
    return callee.kind is Kind.EXTERNAL and _is_reassigned(call.module, callee.name)


def is_replaced(call: Site[cst.Call]) -> bool:
    """Return True if a library function is reassigned, or is patched for this test."""
    name = callee_of(call).name
    patches = set_up_of(call.scope).patches(name.rpartition(".")[2])
    callee = call.at(call.node.func)
    is_patched = any(_target_of(patch) == name and _may_apply(patch, callee) for patch in patches)
    return is_patched or is_reassigned_in_reach(call)


@query(on_cycle=False)
def _is_reassigned(module: Module, name: str) -> bool:
    is_in_layers = any(_is_reassigned_in_layer(layer, name) for layer in layers_of(module))
    return is_in_layers or any(_lasting_patches(module, name))


@query(on_cycle=False)
def _is_reassigned_in_layer(layer: Layer, name: str) -> bool:
    return any(patch for module in layer.modules for patch in _lasting_patches(module, name))


def _lasting_patches(module: Module, name: str) -> Iterator[Patch]:
    """Yield the assignments and `setattr` calls, except those that belong to particular tests."""
    attribute = name.rpartition(".")[2]
    assignment = rf"{attribute}(?<=\.{attribute})(?<!self\.{attribute})\s*=(?!=)"
    # Reading the text makes cached findings depend on the whole file, so search it first.
    may_call_setattr = module.has_text("setattr(") and module.has_match(rf"{attribute}[\"']\s*,")
    if not (may_call_setattr or module.has_match(assignment)):
        return
    matches = re.finditer(rf"{assignment}|{attribute}[\"']\s*,", module.text)
    for scope in dict.fromkeys(module.statement_at(match.start()).scope for match in matches):
        if any(is_test(outer) or is_fixture(outer) for outer in scope.outward()):
            continue
        for patch in patches_in(scope, attribute):
            if patch.at.scope is scope and _is_lasting(patch) and _target_of(patch) == name:
                yield patch


def _is_lasting(patch: Patch) -> bool:
    """Return True for an assignment or the built-in `setattr`, which nothing undoes by itself."""
    at = patch.at
    return type(at.node) is not cst.Call or (last_name(at.node) == "setattr" and not receiver(at))


def _target_of(patch: Patch) -> str:
    """Return the dotted name of what a patch replaces."""
    if patch.owner is None:
        return resolve(patch.path, patch.at.module).name
    return member(value_of(patch.owner), patch.name).name
