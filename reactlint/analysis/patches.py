"""Where a test replaces an attribute with a stand-in, however it does so."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import libcst as cst

from reactlint.base.query import query
from reactlint.inference import constant
from reactlint.syntax.nodes import dotted, last_name
from reactlint.syntax.site import Site, argument, receiver
from reactlint.syntax.tree import Scope, Statement

_PATCHERS = ("patch", "setattr")


class Patch(NamedTuple):
    call: Site[cst.Call]
    path: str
    """What is replaced, as far as it is spelt: `time.sleep`, `bell.ring`."""
    replacement: Site[Any] | None
    """None where a mock is made for it."""

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]


def patch_at(call: Site[cst.Call]) -> Patch | None:
    """`patch`, `patch.object` and `setattr`: of `mock`, `mocker`, `monkeypatch` or a test case."""
    owner = receiver(call) if last_name(call.node) == "object" else call
    if owner is None or last_name(owner.node) not in call.module.with_aliases(_PATCHERS):
        return None
    target = argument(call, 0, "target")
    path = constant(target)
    if isinstance(path, str):
        return Patch(call, path, argument(call, 1, "new", "value"))
    name = constant(argument(call, 1, "attribute", "name"))
    if target is None or not isinstance(name, str):
        return None
    return Patch(call, f"{dotted(target.node)}.{name}", argument(call, 2, "new", "value"))


@query(on_cycle=[])
def patches_in(scope: Scope, name: str) -> list[Patch]:
    """Those of one attribute, in a function's body or the decorators that apply to it."""
    lines = [line for line in _patching_lines(scope) if name in line.text]
    found = (patch_at(call) for line in lines for call in Site.of(line).find(cst.Call))
    return [patch for patch in found if patch and patch.name == name]


def _patching_lines(scope: Scope) -> Iterator[Statement]:
    for word in sorted(scope.module.with_aliases(_PATCHERS)):
        yield from (line for it in scope.outward() for line in it.decorators if word in line.code)
        yield from scope.mentioning(word)
