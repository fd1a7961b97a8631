"""Infers `unittest.mock` objects: which of them are async, and how the test has configured them."""

from __future__ import annotations

from typing import Any

import libcst as cst

from reactlint.inference import collection, infer, libraries, members, names, naming
from reactlint.inference.values import PLAIN, UNKNOWN, Kind, Lazy, Value, returning
from reactlint.syntax.bindings import bindings
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, argument
from reactlint.syntax.tree import Statement

_ASYNC_FACTORIES = ("AsyncMock", "async_stub")
_FACTORIES_WITH_A_SPEC = (
    "AsyncMock", "MagicMock", "Mock", "NonCallableMagicMock", "NonCallableMock", "PropertyMock",
    "ThreadingMock", "create_autospec",
)  # fmt: skip
_OWN_ATTRIBUTES = frozenset(
    """attach_mock await_args await_args_list await_count call_args call_args_list call_count called
    configure_mock method_calls mock_add_spec mock_calls reset_mock side_effect""".split()
)
# The words that can decide what calling a mock returns.
_RESULT_SETTINGS = ("return_value", "side_effect", "wraps", "configure_mock", "attach_mock")
_ASYNC_MAGIC = ("__aenter__", "__aexit__", "__anext__")
_MOCKERS = ("pytest.MockerFixture.", "pytest_mock.MockerFixture.")


def is_mock(value: Value) -> bool:
    """Return True for a mock of any class, including a project's subclass of one."""
    if value.kind in (Kind.MOCK, Kind.ASYNC_MOCK):
        return True
    return members.is_instance(value, *(f"unittest.mock.{name}" for name in _FACTORIES_WITH_A_SPEC))


def _spelling(callee: Value) -> str:
    base = callee.base
    if callee.kind is Kind.EXTERNAL:
        return callee.name
    return f"{base.name}.{callee.step}" if base and base.kind is Kind.EXTERNAL else ""


def mock_factory(callee: Value) -> str:
    """Return `AsyncMock`, `patch.object` and so on, for `unittest.mock` and `mocker` alike."""
    name = _spelling(callee)
    for prefix in ("unittest.mock.", *_MOCKERS):
        if name.startswith(prefix):
            return name.removeprefix(prefix)
    return ""


def created(callee: Value, call: Site[cst.Call]) -> Value | None:
    """Return the mock or the patch that a call makes, or None if it makes neither."""
    factory = mock_factory(callee)
    if factory.startswith("patch"):
        new = replacement_in(call, factory)
        stand_in = infer.later(new) if new else Lazy(made_by_patch, call, factory)
        is_started = _spelling(callee).startswith(_MOCKERS)
        return stand_in() if is_started else Value(Kind.CONTEXT, inner=stand_in)
    if factory not in (*_ASYNC_FACTORIES, *_FACTORIES_WITH_A_SPEC, "stub", "mock_open"):
        return None
    spec = argument(call, 0, "spec", "spec_set") if factory in _FACTORIES_WITH_A_SPEC else None
    is_async = factory in _ASYNC_FACTORIES or (spec and _is_async_def(infer.value_of(spec)))
    return Value(
        Kind.ASYNC_MOCK if is_async else Kind.MOCK, inner=infer.later(spec) if spec else None
    )


def replacement_in(patch: Site[cst.Call], factory: str) -> Site[Any] | None:
    return argument(patch, 2 if factory == "patch.object" else 1, "new")


def made_by_patch(patch: Site[cst.Call], factory: str) -> Value:
    """Return the mock that `patch` makes: an `AsyncMock` for an `async def`, by default."""
    if new_callable := argument(patch, None, "new_callable"):
        is_async = last_name(new_callable.node) == "AsyncMock"
    else:
        is_async = _is_async_def(_target_of(patch, factory))
    return Value(Kind.ASYNC_MOCK if is_async else Kind.MOCK, site=patch)


def _target_of(patch: Site[cst.Call], factory: str) -> Value:
    first = argument(patch, 0, "target")
    name = naming.constant(argument(patch, 1, "attribute") if factory == "patch.object" else first)
    if first is None or not isinstance(name, str):
        return UNKNOWN
    if factory == "patch.object":
        return members.member(infer.value_of(first), name)
    return naming.resolve(name, patch.module)


def _is_async_def(original: Value) -> bool:
    """Return True for an `async def`. Mocks do not look at what a plain function returns."""
    if original.kind is Kind.EXTERNAL:
        return libraries.is_coroutine_function(original.name)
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
        kind = Kind.ASYNC_MOCK if _is_async_def(original) else Kind.MOCK
    return Value(kind, site=site, base=mock, step=name)


def entered(mock: Value, item: Site[Any] | None) -> Value:
    """Return what `with` binds. `__aenter__` is async on every mock, and `__enter__` on none."""
    is_async = item is not None and item.statement.is_async
    hook = "__aenter__" if is_async else "__enter__"
    if configured := _configured(mock, f"{hook}.return_value"):
        return configured
    method = Value(Kind.ASYNC_MOCK if is_async else Kind.MOCK, site=item, base=mock, step=hook)
    return _default_result(method, item)


def _is_configured_out_of_sight(mock: Value) -> bool:
    """Return True if `**kwargs` or `mock_add_spec` may have configured a mock."""
    creation = mock.site
    if creation is None or type(creation.node) is not cst.Call:
        return False
    specs = creation.scope.mentioning("mock_add_spec")
    is_spread = any(arg.star == "**" for arg in creation.node.args)
    return is_spread or any(statement.mentions([creation.stored_as]) for statement in specs)


def _configured(mock: Value, name: str) -> Value | None:
    """Return an attribute that is passed to the constructor or assigned where the mock is made."""
    creation = mock.site
    if creation is None or type(creation.node) is not cst.Call:
        return None
    path = f"{creation.stored_as}.{name}"
    for binder in reversed(bindings(creation.scope).get(path, ())):
        if value := names.bound_value(binder, path, creation.frame):
            return value
    given = argument(creation, None, name) if _is_constructor(creation) else None
    return infer.value_of(given) if given else None


def _is_constructor(site: Site[Any]) -> bool:
    return type(site.node) is cst.Call and bool(mock_factory(naming.callee_of(site)))


def result_of_call(mock: Value, call: Site[cst.Call] | None) -> Value:
    if mock.kind is Kind.ASYNC_MOCK:
        result = Lazy(_default_result, mock, call)
        return Value(Kind.COROUTINE, "unittest.mock.AsyncMock", inner=result)
    return _default_result(mock, call)


def _default_result(mock: Value, use: Site[Any] | None) -> Value:
    """Return a mock's default result, which is a new mock that is async if the first one is.

    The result is unknown unless the first mock's constructor is visible and nothing may have
    configured another result.
    """
    trail = list(mock.trail())
    creation = next((step.site for step in trail if step.site and _is_constructor(step.site)), None)
    if use is None or creation is None or _is_specified(creation):
        return UNKNOWN
    # These are the names through which a statement could reach this mock.
    spellings = {step.step for step in trail if step.step.isidentifier()} - {
        last_name(creation.node)
    }
    spellings |= {creation.stored_as.rpartition(".")[2], *use.variables} - {""}
    for module in {creation.module, use.module}:
        for word in (*_RESULT_SETTINGS, *(name for name in spellings if name.startswith("__"))):
            for statement in module.scope.mentioning(word):
                if _may_configure(statement, spellings, (creation, use)):
                    return UNKNOWN
    return Value(mock.kind, site=use, base=mock, step="()")


def _is_specified(constructor: Site[cst.Call]) -> bool:
    """Return True if a constructor is given a result, a spec to imitate, or unknown settings."""
    given = {last_name(arg.keyword) or arg.star for arg in constructor.node.args}
    is_plain = given.isdisjoint([*_RESULT_SETTINGS, "autospec", "**"])
    return not is_plain or last_name(constructor.node) in ("create_autospec", "mock_open")


def _may_configure(statement: Statement, spellings: set[str], users: tuple[Site[Any], ...]) -> bool:
    """Return True if a statement that holds a setting may be about a mock with these names."""
    for scope in statement.scope.outward():
        if collection.is_test(scope) and not any(scope in user.scope.outward() for user in users):
            return False  # Another test has its own mocks.
    return any(name.node.value in spellings for name in Site.of(statement).find(cst.Name))
