"""Calls that are written alike on receivers that are made alike, so that one speaks for all.

A suite repeats `client.close()` hundreds of times. The model is asked about the first, and if
that gives nothing to wait for, the others are never parsed.
"""

import re

import libcst as cst

from reactlint.analysis.awaitables import is_awaited_near, must_be_awaited
from reactlint.inference.fixtures import is_test
from reactlint.inference.infer import value_of
from reactlint.inference.pipelines import is_observable
from reactlint.inference.values import Kind
from reactlint.syntax.bindings import bindings
from reactlint.syntax.mask import ARGUMENTS
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, last_name
from reactlint.syntax.tree import Scope, Statement

_CALLEE = r"(?P<root>\w++)(?P<path>(?:\.\w++(?:\(\)(?=\.))?+)*+)"
_METHOD = re.compile(rf"{_CALLEE}{ARGUMENTS}$")
_MADE = re.compile(
    rf"(?:\w++ = (?:await )?|(?P<how>(?:async )?with )){_CALLEE}{ARGUMENTS}(?:$| as \w+:)"
)
_LITERAL = re.compile(r"\w+(?::[^=]*)? = (?:\[\]|\{\}|set\(\))")
_MAX_STEPS = 3
_HARMLESS = (Kind.PLAIN, Kind.NONE, Kind.INSTANCE, Kind.COLLECTION, Kind.TASK)


class Twins:
    """For one module."""

    def __init__(self) -> None:
        self._verdicts: dict[object, bool] = {}

    def is_harmless(self, statement: Statement) -> bool:
        """For a statement that is one method call."""
        likeness = _likeness(statement)
        if likeness is not None and likeness not in self._verdicts:
            self._verdicts[likeness] = _gives_nothing_to_wait_for(statement)
        return self._verdicts.get(likeness, False)


def _likeness(statement: Statement) -> object:
    method = _METHOD.match(statement.module.code, statement.start, statement.end)
    maker = _how_it_is_made(method, statement.scope, _MAX_STEPS) if method else None
    return None if maker is None else (maker, statement.scope.is_async)


def _how_it_is_made(call: re.Match[str], scope: Scope, steps: int) -> object:
    """The text that leads to a callee, from a fixture, a literal or a global; None if unclear."""
    root, path = call["root"], call["path"]
    for owner in scope.outward():
        bound = bindings(owner)
        if path and any(name.startswith(f"{root}.") for name in _assigned_paths(owner)):
            return None
        if owner.header is None:
            return root, path
        if owner.is_function and root in bound:
            source = (
                _source(bound[root], owner, steps)
                if root not in signature(owner).parameters
                else None
            )
            return None if source is None else (source, path)
        if root in signature(owner).parameters:
            fixture = _fixture(root, owner)
            return None if fixture is None else (fixture, path)
    return None


def _assigned_paths(scope: Scope) -> list[str]:
    if _assigned_paths not in scope.memo:
        scope.memo[_assigned_paths] = [name for name in bindings(scope) if "." in name]
    paths: list[str] = scope.memo[_assigned_paths]
    return paths


def _source(binders: list[Statement], scope: Scope, steps: int) -> object:
    if len(binders) > 1 or not steps:
        return None
    code = binders[0].code
    if _LITERAL.fullmatch(code):
        return "literal"
    made = _MADE.match(code)
    if (
        made is None
        or "mock" in code.lower()
        or (binders[0].keyword == "with" and code.count(" as ") > 1)
    ):
        return None
    callee = _how_it_is_made(made, scope, steps - 1)
    return None if callee is None else (made["how"], "await" in made[0], callee)


def _fixture(name: str, test: Scope) -> object:
    marks = [line.text for line in test.decorators]
    if not is_test(test) or any(
        "parametrize" in it and re.search(rf"\b{name}\b", it) for it in marks
    ):
        return None
    parameter = signature(test).parameters[name]
    others = tuple(it.partition("(")[0] for it in marks if not it.startswith("@pytest"))
    return test.module.code[parameter.start : parameter.end].strip(), test.parent, others


def _gives_nothing_to_wait_for(statement: Statement) -> bool:
    node = statement.tree.root
    if type(node) is not cst.Expr or type(node.value) is not cst.Call:
        return False
    value = value_of(Site(node.value, statement))
    if value.kind in (Kind.UNKNOWN, Kind.DUAL):
        # Evidence from use counts only in async code, and only for a name that is awaited.
        name = last_name(node.value)
        return not statement.scope.is_async or (
            value.kind is Kind.UNKNOWN and not is_awaited_near(name, statement.module)
        )
    return value.kind in _HARMLESS and not must_be_awaited(value) and not is_observable(value)
