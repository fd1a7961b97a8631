"""Whether the test has put something else in the place of what a call calls."""

import libcst as cst

from reactlint.analysis.patches import Patch
from reactlint.analysis.set_up import set_up_of
from reactlint.inference import Kind, callee_of, class_names, value_of
from reactlint.inference.calls import result_of_call
from reactlint.inference.results import returned
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, receiver

_MAX_FORWARDS = 3


def stand_ins_for(call: Site[cst.Call]) -> list[Patch]:
    """The patches of the function's name, of its object's class, and of what it forwards to."""
    callee = callee_of(call)
    names, function = [last_name(call.node)], callee.function
    names += (it.name.rpartition(".")[2] for it in callee.trail() if it.kind is Kind.CLASS)
    for _ in range(_MAX_FORWARDS):
        results = returned(function, None) if function and not function.is_async else iter(())
        forward = next((it for it in results if type(it.node) is cst.Call), None)
        if forward is None:
            break
        names += [last_name(it.node) for it in forward.find(cst.Call)]
        function = callee_of(forward).function
    set_up = set_up_of(call.scope)
    return [patch for name in filter(None, names) for patch in set_up.patches(name)]


def replaces_with_sync(patch: Patch, call: Site[cst.Call]) -> bool:
    """With no replacement given, `patch` makes a mock that is as async as the original."""
    given = patch.replacement
    if given is None or last_name(given.node) == "AsyncMock" or not _may_apply(patch, call):
        return False
    return not result_of_call(value_of(given), None).is_awaitable


def _may_apply(patch: Patch, call: Site[cst.Call]) -> bool:
    line, use = patch.at.statement, call.statement
    if line.scope is use.scope and (
        line.index > use.index or (line.keyword == "with" and not line.contains(use))
    ):
        return False
    owner = receiver(call) if patch.name == last_name(call.node) else None
    if owner is None or patch.owner is None or owner.path == patch.owner.path:
        return True
    mine, patched = class_names(value_of(owner)), class_names(value_of(patch.owner))
    return not (mine and patched) or patched[0] in mine
