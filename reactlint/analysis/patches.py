"""Finds where a test replaces an attribute, by `patch`, `setattr` or a plain assignment."""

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
    """One replacement of an attribute."""

    at: Site[Any]
    """The call or the assignment."""
    owner: Site[Any] | None
    """The object whose attribute is replaced, or None if a string names the target."""
    path: str
    """The target as it is written, such as `time.sleep` or `bell.ring`."""
    replacement: Site[Any] | None
    """The new value, or None if `patch` creates a mock by itself."""

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]


def patch_at(call: Site[cst.Call], unnamed: str = "") -> Patch | None:
    """Return what a `patch`, `patch.object` or `setattr` of any library replaces.

    `unnamed` is the attribute to assume where its name is not a constant.
    """
    patcher = receiver(call) if last_name(call.node) == "object" else call
    if patcher is None or last_name(patcher.node) not in call.module.with_aliases(_PATCHERS):
        return None
    target, factory = argument(call, 0, "target"), argument(call, None, "new_callable")
    if path := _text_of(target):
        return Patch(call, None, path, argument(call, 1, "new", "value") or factory)
    name = _text_of(argument(call, 1, "attribute", "name")) or unnamed
    if target is None or not name:
        return None
    return Patch(
        call, target, f"{target.path}.{name}", argument(call, 2, "new", "value") or factory
    )


def _text_of(given: Site[Any] | None) -> str:
    """Return a string constant, or the constant end of an f-string."""
    match given.node if given else None:
        case cst.FormattedString([*_, cst.FormattedStringText(end)]):
            return end
    return text if isinstance(text := constant(given), str) else ""


@query(on_cycle=[])
def patches_in(scope: Scope, name: str) -> list[Patch]:
    """Return the patches of one attribute in a function's body, or in the decorators on it."""
    found: list[Patch | None] = []
    for statement in dict.fromkeys(_patching_statements(scope)):
        if _may_name(statement, name):
            unnamed = name if _is_listed_by_a_loop(statement, name) else ""
            for call in Site.of(statement).find(cst.Call):
                found += [patch_at(call, unnamed), _configured(call, name)]
    return [patch for patch in found if patch and patch.name == name] + list(_assigned(scope, name))


def _may_name(statement: Statement, name: str) -> bool:
    loops = (block for block in statement.ancestors() if block.keyword == "for")
    return name in statement.text or any(name in loop.text for loop in loops)


def _is_listed_by_a_loop(statement: Statement, name: str) -> bool:
    """Return True if an enclosing `for` iterates over strings that include the name."""
    loops = (block for block in statement.ancestors() if type(block.node) is cst.For)
    return any(name in strings_in(Site(loop.node.iter, loop)) for loop in loops)


def _patching_statements(scope: Scope) -> Iterator[Statement]:
    decorators = [decorator for outer in scope.outward() for decorator in outer.decorators]
    for word in sorted(scope.module.with_aliases((*_PATCHERS, *_CONFIGURERS))):
        yield from (decorator for decorator in decorators if word in decorator.code)
        yield from scope.mentioning(word)
        # A module may define `offline = patch(...)`, to be used as a decorator or entered.
        for definition in scope.module.scope.mentioning(word):
            users = () if definition.parent or definition.keyword else decorators + scope.statements
            if any(user.mentions(definition.binds) for user in users):
                yield definition


def _configured(call: Site[cst.Call], name: str) -> Patch | None:
    """Return the patch that `configure_mock`, `patch.multiple` or `attach_mock` makes."""
    method = last_name(call.node)
    owner = argument(call, 0, "target") if method == "multiple" else receiver(call)
    given = argument(call, None, name) if method in ("configure_mock", "multiple") else None
    if method == "attach_mock" and constant(argument(call, 1, "attribute")) == name:
        given = argument(call, 0, "mock")
    return Patch(call, owner, f"{owner.path}.{name}", given) if owner and given else None


def _assigned(scope: Scope, name: str) -> Iterator[Patch]:
    """Yield the plain assignments to an attribute of this name, such as `bell.ring = fake`."""
    for path, binders in bindings(scope).items():
        for binder in binders if path.endswith(f".{name}") else ():
            for target in binder.tree.targets if type(binder.node) is cst.Assign else ():
                if type(target) is cst.Attribute and dotted(target) == path:
                    site = Site.of(binder)
                    yield Patch(site, site.at(target.value), path, site.at(binder.node.value))
