"""Where a test replaces an attribute with a stand-in, however it does so."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import libcst as cst

from reactlint.base.query import query
from reactlint.inference import constant
from reactlint.syntax.bindings import bindings
from reactlint.syntax.nodes import dotted, last_name
from reactlint.syntax.site import Site, argument, receiver
from reactlint.syntax.tree import Scope, Statement

_PATCHERS = ("patch", "setattr")
_CONFIGURERS = ("configure_mock", "attach_mock")


class Patch(NamedTuple):
    at: Site[Any]
    """The call or the assignment."""
    owner: Site[Any] | None
    """None where a string names it."""
    path: str
    """What is replaced, as far as it is spelt: `time.sleep`, `bell.ring`."""
    replacement: Site[Any] | None
    """None where a mock is made after the original."""

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]


def patch_at(call: Site[cst.Call]) -> Patch | None:
    """`patch`, `patch.object` and `setattr`: of `mock`, `mocker`, `monkeypatch` or a test case."""
    patcher = receiver(call) if last_name(call.node) == "object" else call
    if patcher is None or last_name(patcher.node) not in call.module.with_aliases(_PATCHERS):
        return None
    target, made = argument(call, 0, "target"), argument(call, None, "new_callable")
    path = constant(target)
    if isinstance(path, str):
        return Patch(call, None, path, argument(call, 1, "new", "value") or made)
    name = constant(argument(call, 1, "attribute", "name"))
    if target is None or not isinstance(name, str):
        return None
    return Patch(call, target, f"{target.path}.{name}", argument(call, 2, "new", "value") or made)


@query(on_cycle=[])
def patches_in(scope: Scope, name: str) -> list[Patch]:
    """Those of one attribute, in a function's body or the decorators that apply to it."""
    lines = dict.fromkeys(line for line in _patching_lines(scope) if name in line.text)
    calls = [call for line in lines for call in Site.of(line).find(cst.Call)]
    found = [*map(patch_at, calls), *(_configured(call, name) for call in calls)]
    return [it for it in found if it and it.name == name] + list(_assigned(scope, name))


def _patching_lines(scope: Scope) -> Iterator[Statement]:
    for word in sorted(scope.module.with_aliases((*_PATCHERS, *_CONFIGURERS))):
        yield from (line for it in scope.outward() for line in it.decorators if word in line.code)
        yield from scope.mentioning(word)


def _configured(call: Site[cst.Call], name: str) -> Patch | None:
    """`configure_mock(name=…)`, `patch.multiple(owner, name=…)` and `attach_mock(…, "name")`."""
    method = last_name(call.node)
    owner = argument(call, 0, "target") if method == "multiple" else receiver(call)
    given = argument(call, None, name) if method in ("configure_mock", "multiple") else None
    if method == "attach_mock" and constant(argument(call, 1, "attribute")) == name:
        given = argument(call, 0, "mock")
    return Patch(call, owner, f"{owner.path}.{name}", given) if owner and given else None


def _assigned(scope: Scope, name: str) -> Iterator[Patch]:
    for path, binders in bindings(scope).items():
        for line in binders if path.endswith(f".{name}") else ():
            for target in line.tree.targets if type(line.node) is cst.Assign else ():
                if type(target) is cst.Attribute and dotted(target) == path:
                    site = Site.of(line)
                    yield Patch(site, site.at(target.value), path, site.at(line.node.value))
