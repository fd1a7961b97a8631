"""Where a test replaces an attribute with a stand-in, however it does so."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import libcst as cst

from reactlint.base.query import query
from reactlint.inference import constant
from reactlint.inference.naming import strings_in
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


def patch_at(call: Site[cst.Call], unnamed: str = "") -> Patch | None:
    """`patch`, `patch.object` and `setattr`: of `mock`, `mocker`, `monkeypatch` or a test case.

    `unnamed` is the attribute to assume where its name is not a constant.
    """
    patcher = receiver(call) if last_name(call.node) == "object" else call
    if patcher is None or last_name(patcher.node) not in call.module.with_aliases(_PATCHERS):
        return None
    target, made = argument(call, 0, "target"), argument(call, None, "new_callable")
    if path := _text_of(target):
        return Patch(call, None, path, argument(call, 1, "new", "value") or made)
    name = _text_of(argument(call, 1, "attribute", "name")) or unnamed
    if target is None or not name:
        return None
    return Patch(call, target, f"{target.path}.{name}", argument(call, 2, "new", "value") or made)


def _text_of(given: Site[Any] | None) -> str:
    """A string constant, or the constant end of an f-string."""
    match given.node if given else None:
        case cst.FormattedString([*_, cst.FormattedStringText(end)]):
            return end
    return text if isinstance(text := constant(given), str) else ""


@query(on_cycle=[])
def patches_in(scope: Scope, name: str) -> list[Patch]:
    """Those of one attribute, in a function's body or the decorators that apply to it."""
    lines = dict.fromkeys(line for line in _patching_lines(scope) if _may_name(line, name))
    calls = [call for line in lines for call in Site.of(line).find(cst.Call)]
    found = [patch_at(it, name if _is_listed(it.statement, name) else "") for it in calls]
    found += (_configured(call, name) for call in calls)
    return [it for it in found if it and it.name == name] + list(_assigned(scope, name))


def _may_name(line: Statement, name: str) -> bool:
    return name in line.text or any(
        name in it.text for it in line.ancestors() if it.keyword == "for"
    )


def _is_listed(line: Statement, name: str) -> bool:
    """By a loop around it."""
    loops = (Site(it.node.iter, it) for it in line.ancestors() if type(it.node) is cst.For)
    return any(name in strings_in(it) for it in loops)


def _patching_lines(scope: Scope) -> Iterator[Statement]:
    for word in sorted(scope.module.with_aliases((*_PATCHERS, *_CONFIGURERS))):
        yield from (line for it in scope.outward() for line in it.decorators if word in line.code)
        yield from scope.mentioning(word)
        # `offline = patch(...)`, to be used as a decorator or entered.
        named = (it for it in scope.module.scope.mentioning(word) if not (it.parent or it.keyword))
        yield from (line for line in named if _uses(scope, line.binds))


def _uses(function: Scope, names: frozenset[str]) -> bool:
    decorators = (line for scope in function.outward() for line in scope.decorators)
    return any(line.mentions(names) for line in (*decorators, *function.statements))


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
