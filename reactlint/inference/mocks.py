"""`unittest.mock` objects: which are async, and what the test has put on them."""

from __future__ import annotations

from typing import Any

import libcst as cst

from reactlint.inference import calls, infer, members, names, naming
from reactlint.inference.values import PLAIN, UNKNOWN, Kind, Lazy, Value, returning
from reactlint.syntax.bindings import bindings
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, argument

MOCK_CLASSES = ("Mock", "MagicMock", "AsyncMock", "NonCallableMock", "NonCallableMagicMock")
_OWN_ATTRIBUTES = frozenset(
    """attach_mock await_args await_args_list await_count call_args call_args_list call_count called
    configure_mock method_calls mock_add_spec mock_calls reset_mock side_effect""".split()
)
_ASYNC_MAGIC = ("__aenter__", "__aexit__", "__anext__")
_MOCKERS = ("pytest.MockerFixture.", "pytest_mock.MockerFixture.")


def _spelling(callee: Value) -> str:
    base = callee.base
    if callee.kind is Kind.EXTERNAL:
        return callee.name
    return f"{base.name}.{callee.step}" if base and base.kind is Kind.EXTERNAL else ""


def mock_factory(callee: Value) -> str:
    """`AsyncMock`, `patch.object` and so on, whether from `unittest.mock` or from `mocker`."""
    name = _spelling(callee)
    prefix = next((it for it in ("unittest.mock.", *_MOCKERS) if name.startswith(it)), None)
    return name.removeprefix(prefix) if prefix else ""


def created(callee: Value, call: Site[cst.Call]) -> Value | None:
    factory = mock_factory(callee)
    if factory.startswith("patch"):
        new = replacement_in(call, factory)
        stand_in = infer.later(new) if new else Lazy(made_by_patch, call, factory)
        is_started = _spelling(callee).startswith(_MOCKERS)
        return stand_in() if is_started else Value(Kind.CONTEXT, inner=stand_in)
    if factory not in (*MOCK_CLASSES, "create_autospec"):
        return None
    spec = argument(call, 0, "spec", "spec_set")
    is_async = factory == "AsyncMock" or (
        factory == "create_autospec" and spec and _is_async(infer.value_of(spec))
    )
    return Value(
        Kind.ASYNC_MOCK if is_async else Kind.MOCK, inner=infer.later(spec) if spec else None
    )


def replacement_in(patch: Site[cst.Call], factory: str) -> Site[Any] | None:
    return argument(patch, 2 if factory == "patch.object" else 1, "new")


def made_by_patch(patch: Site[cst.Call], factory: str) -> Value:
    """An `AsyncMock` stands in for an `async def`, unless `new_callable` says otherwise."""
    if maker := argument(patch, None, "new_callable"):
        is_async = last_name(maker.node) == "AsyncMock"
    else:
        is_async = _is_async(_target_of(patch, factory))
    return Value(Kind.ASYNC_MOCK if is_async else Kind.MOCK, site=patch)


def _target_of(patch: Site[cst.Call], factory: str) -> Value:
    first = argument(patch, 0, "target")
    name = naming.constant(argument(patch, 1, "attribute") if factory == "patch.object" else first)
    if first is None or not isinstance(name, str):
        return UNKNOWN
    if factory == "patch.object":
        return members.member(infer.value_of(first), name)
    return naming.resolve(name, patch.module)


def _is_async(original: Value) -> bool:
    if original.kind is Kind.EXTERNAL:
        return calls.result_of_call(original, None).kind is Kind.COROUTINE
    function = original.scope if original.kind is Kind.FUNCTION else None
    return function is not None and function.is_async and not function.yields


def member(mock: Value, name: str, site: Site[Any] | None) -> Value:
    if name in _OWN_ATTRIBUTES or name.startswith("assert_"):
        return returning(PLAIN).reached(site, mock, name)
    if configured := _configured(mock, name):
        return configured
    if _is_configured_out_of_sight(mock):
        return Value(site=site, base=mock, step=name)
    kind = mock.kind
    if name == "return_value" or (name.startswith("__") and name not in _ASYNC_MAGIC):
        kind = Kind.MOCK
    elif mock.inner:
        # With a spec, only the spec's `async def` members are async.
        spec = mock.within()
        instance = Value(Kind.INSTANCE, spec.name) if spec.kind is Kind.EXTERNAL else spec
        original = members.member(instance, name)
        if original.kind not in (Kind.FUNCTION, Kind.EXTERNAL):
            return Value(site=site, base=mock, step=name)
        kind = Kind.ASYNC_MOCK if _is_async(original) else Kind.MOCK
    return Value(kind, site=site, base=mock, step=name)


def entered(mock: Value) -> Value:
    """What `with` or `async with` binds."""
    given = (_configured(mock, f"{hook}.return_value") for hook in ("__aenter__", "__enter__"))
    return next(filter(None, given), mock)


def _is_configured_out_of_sight(mock: Value) -> bool:
    made = mock.site
    if made is None or type(made.node) is not cst.Call:
        return False
    specs = made.scope.mentioning("mock_add_spec")
    is_spread = any(arg.star == "**" for arg in made.node.args)
    return is_spread or any(line.mentions([made.stored_as]) for line in specs)


def _configured(mock: Value, name: str) -> Value | None:
    """An attribute that is passed to the constructor, or assigned where the mock is made."""
    made = mock.site
    if made is None or type(made.node) is not cst.Call:
        return None
    path = f"{made.stored_as}.{name}"
    for binder in reversed(bindings(made.scope).get(path, ())):
        if value := names.bound_value(binder, path, made.frame):
            return value
    given = argument(made, None, name)
    return infer.value_of(given) if given else None


def result_of_call(mock: Value) -> Value:
    if mock.kind is Kind.ASYNC_MOCK:
        return Value(Kind.COROUTINE, "unittest.mock.AsyncMock")
    return UNKNOWN
