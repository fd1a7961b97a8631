"""`unittest.mock` objects: which are async, and what the test has put on them."""

from __future__ import annotations

from typing import Any

import libcst as cst

from reactlint.inference import calls, infer, members, names
from reactlint.inference.values import PLAIN, UNKNOWN, Kind, Value, already, returning
from reactlint.syntax.bindings import bindings
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, argument

MOCK_CLASSES = ("Mock", "MagicMock", "AsyncMock", "NonCallableMock", "NonCallableMagicMock")
_OWN_ATTRIBUTES = frozenset(
    """attach_mock await_args await_args_list await_count call_args call_args_list call_count called
    configure_mock method_calls mock_add_spec mock_calls reset_mock side_effect""".split()
)


def mock_factory(callee: Value) -> str:
    """`AsyncMock`, `patch.object` and so on, whether from `unittest.mock` or from `mocker`."""
    if callee.kind is Kind.EXTERNAL or (callee.base and callee.base.kind is Kind.EXTERNAL):
        name = callee.name or f"{callee.base.name if callee.base else ''}.{callee.step}"
        for prefix in ("unittest.mock.", "pytest.MockerFixture.", "pytest_mock.MockerFixture."):
            if name.startswith(prefix):
                return name.removeprefix(prefix)
    return ""


def spec_of(call: Site[cst.Call]) -> Site[Any] | None:
    return argument(call, 0, "spec", "spec_set")


def created(callee: Value, call: Site[cst.Call]) -> Value | None:
    factory = mock_factory(callee)
    if factory.startswith("patch"):
        return _patched(
            factory,
            call,
            is_started=not callee.name.startswith("unittest.")
            and not callee.origin.startswith("unittest."),
        )
    if factory not in (*MOCK_CLASSES, "create_autospec"):
        return None
    spec = spec_of(call)
    kind = Kind.ASYNC_MOCK if factory == "AsyncMock" else Kind.MOCK
    return Value(kind, inner=infer.later(spec) if spec else None)


def _patched(factory: str, call: Site[cst.Call], is_started: bool) -> Value:
    new = argument(call, 2 if factory == "patch.object" else 1, "new")
    maker = argument(call, None, "new_callable")
    kind = Kind.ASYNC_MOCK if maker and last_name(maker.node) == "AsyncMock" else Kind.MOCK
    inner = infer.later(new) if new else already(Value(kind, site=call))
    return inner() if is_started else Value(Kind.CONTEXT, inner=inner)


def member(mock: Value, name: str, site: Site[Any] | None) -> Value:
    if name in _OWN_ATTRIBUTES or name.startswith("assert_"):
        return returning(PLAIN).reached(site, mock, name)
    if configured := _configured(mock, name):
        return configured
    kind = Kind.MOCK if name == "return_value" else mock.kind
    if mock.inner and name != "return_value":
        # With a spec, only the spec's `async def` members are async.
        spec = mock.within()
        original = members.member(spec, name) if spec.scope else UNKNOWN
        if original.kind is not Kind.FUNCTION or not original.scope:
            return Value(site=site, base=mock, step=name)
        is_async = original.scope.is_async and calls.result_of_call(original, None).scope
        kind = Kind.ASYNC_MOCK if is_async else Kind.MOCK
    return Value(kind, site=site, base=mock, step=name)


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
