"""Whether a call that is not awaited should have been."""

import re
from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import flow
from reactlint.analysis.handlers import expected_error
from reactlint.analysis.roles import Role, role_of
from reactlint.inference.fixtures import conftests_of
from reactlint.inference.functions import makes_a_future
from reactlint.inference.infer import value_of
from reactlint.inference.members import is_instance
from reactlint.inference.mocks import mock_factory
from reactlint.inference.naming import called_name, callee_of
from reactlint.inference.values import Kind, Value
from reactlint.syntax.bindings import bindings
from reactlint.syntax.site import Site, dotted, last_name, receiver
from reactlint.syntax.tree import Module

_TAKE_AWAITABLES = frozenset(
    "create_task ensure_future gather run run_until_complete shield wait_for".split()
)
_AWAITING = [
    re.compile(f"{start}(.*)") for start in ("await ", r"_task\(", r"_future\(", r"_complete\(")
]
_MAY_AWAIT = re.compile("|".join(["await", "yield", *_TAKE_AWAITABLES]))
_CALLED = re.compile(r"(\w+)\(")
_WAITS_OTHERWISE = re.compile(r"await [\w.]*(sleep|poll)\w*\(")
_MAX_USES = 24


class Awaitable(NamedTuple):
    value: Value
    evidence: Site[Any] | None = None
    """Another use that awaits it, where its kind is not known for certain."""


class _Usage(NamedTuple):
    awaited: list[Site[Any]]
    dropped: list[Site[Any]]
    used_as_is: list[Site[Any]]


def must_be_awaited(value: Value) -> bool:
    if value.kind is Kind.INSTANCE and value.scope:
        return is_instance(value, "typing.Coroutine")
    return value.kind in (Kind.COROUTINE, Kind.FUTURE) and not value.optional


def awaitable_at(call: Site[cst.Call]) -> Awaitable | None:
    value = value_of(call)
    if must_be_awaited(value):
        is_deliberate = _is_left_running(call, value) or _is_patched(call)
        return None if is_deliberate else Awaitable(value)
    is_uncertain = value.kind in (Kind.UNKNOWN, Kind.DUAL, Kind.COROUTINE, Kind.FUTURE)
    evidence = _evidence(call, value) if is_uncertain and call.scope.is_async else None
    return Awaitable(value, evidence) if evidence else None


def _evidence(call: Site[cst.Call], value: Value) -> Site[Any] | None:
    """Another use that awaits the call, if the other uses do not speak against it."""
    awaited, dropped, used_as_is = _usage_of(call)
    if value.kind is Kind.DUAL and not (awaited or used_as_is):
        awaited = _shows_async_mode(call)
    if len(used_as_is) * 2 >= len(awaited) or len(dropped) > 2 * len(awaited) + 1:
        return None
    # Whatever it is, a variable may be there to keep it alive.
    if call.stored_as or last_name(call.node) == "pipe" or _is_buffered(call):
        return None
    function = callee_of(call).scope
    if function and function.is_function and makes_a_future(function):
        return None
    if any(it.defines for it in bindings(call.scope).get(dotted(call.node.func), ())):
        return None  # Another function of this name says nothing of this one.
    if _is_usually_dropped(call):
        return None
    # A sync function may check its arguments at once, unless its like raises only when awaited.
    expected = _expected_errors(call)
    may_raise_at_once = expected and (
        function or not {"TypeError", "ValueError"}.isdisjoint(expected)
    )
    return next(
        (it for it in awaited if not may_raise_at_once or _expected_errors(it) == expected), None
    )


def _is_usually_dropped(call: Site[cst.Call]) -> bool:
    """By its spelling alone, as receivers of one name may have several origins."""
    code, spelling = call.module.code, f"{call.at(call.node.func).text}("
    dropped = code.count(f"  {spelling}") + code.count(f"\t{spelling}")
    return dropped > 3 and dropped > code.count(f"await {spelling}")


def _expected_errors(call: Site[Any]) -> list[str]:
    contexts = flow.enclosing_contexts(call.statement)
    return [expected.text for expected in map(expected_error, contexts) if expected]


def _is_left_running(call: Site[cst.Call], value: Value) -> bool:
    """A future is under way already, and many callers have no need to wait for it."""
    if value.kind is not Kind.FUTURE or called_name(call) in ("asyncio.gather", "asyncio.shield"):
        return False
    following = call.statement.next
    if following and (following.keyword == "while" or _WAITS_OTHERWISE.match(following.code)):
        return True
    if callee_of(call).kind is Kind.EXTERNAL:
        return False
    if not call.scope.is_async or role_of(call.scope) is Role.BACKGROUND:
        return True
    name, origin, none = last_name(call.node), callee_of(call).origin, _Usage([], [], [])
    dropped = _uses_in(call.module, name, False).get(origin, none).dropped
    return len(dropped) > max(1, len(_uses_in(call.module, name, True).get(origin, none).awaited))


def _shows_async_mode(call: Site[cst.Call]) -> list[Site[Any]]:
    """Where the same function awaits another dual-mode method of the same object."""
    owner = receiver(call)
    for use in flow.uses_of(dotted(owner.node), call.scope) if owner and dotted(owner.node) else ():
        other = use.parent.parent if use.parent else None
        if other and other.is_awaited and value_of(other).kind is Kind.DUAL:
            return [other]
    return []


def _is_patched(call: Site[cst.Call]) -> bool:
    """A sync mock stands in for the async function, or for the one that it forwards to."""
    function = callee_of(call).scope
    for context in flow.enclosing_contexts(call.statement):
        is_patch = type(context.node) is cst.Call and mock_factory(callee_of(context))
        if is_patch and re.search(r"\b(Magic)?Mock\b", context.text):
            for name in re.findall(r"(\w+)[\"']", context.text)[:1]:
                forwards = function and not function.is_async and function.mentioning(name)
                if name == last_name(call.node) or forwards:
                    return True
    return False


def _is_buffered(call: Site[cst.Call]) -> bool:
    """Commands that are queued on a pipeline and sent by a later `execute()`."""
    target = receiver(call)
    if target is None or last_name(call.node) == "execute":
        return False
    if any(value.step == "pipeline" for value in callee_of(call).trail()):
        return last_name(call.node) not in ("watch", "unwatch", "reset", "discard", "aclose")
    root = dotted(target.node) or target.text.partition(".")[0]
    sends = re.compile(rf"\b{re.escape(root)}\.execute\((\)|\w+=)")
    is_in_transaction = any(line.code == f"{root}.multi()" for line in flow.before(call.statement))
    return is_in_transaction or any(sends.search(line.code) for line in flow.after(call.statement))


def _usage_of(call: Site[cst.Call]) -> _Usage:
    """How the same method, on a receiver of the same origin, is used here and in `conftest.py`."""
    module, name = call.module, last_name(call.node)
    modules = [module, *(it for it in conftests_of(module) if name in awaited_names(it))]
    total = _Usage([], [], [])
    origin = callee_of(call).origin if is_awaited_near(name, module) else ""
    # The statements that may await come first: without one, the others need no parsing.
    for awaiting in (True, False) if origin else ():
        for it in modules if awaiting or total.awaited else ():
            found = _uses_in(it, name, awaiting).get(origin)
            for sites, more in zip(total, found or (), strict=False):
                sites += more
    return total


def is_awaited_near(name: str, module: Module) -> bool:
    """Whether the module or a `conftest.py` above it may await a call of this name."""
    return any(name in awaited_names(it) for it in (module, *conftests_of(module)))


def awaited_names(module: Module) -> set[str]:
    found: set[str] | None = module.scope.memo.get(awaited_names)
    if found is None:
        lines = " ".join(line for pattern in _AWAITING for line in pattern.findall(module.code))
        found = module.scope.memo[awaited_names] = set(_CALLED.findall(lines))
    return found


def _uses_in(module: Module, name: str, awaiting: bool) -> dict[str, _Usage]:
    key = _uses_in, name, awaiting
    return module.project.memo.recall(module.scope.memo, key, {}, _tally, module, name, awaiting)


def _tally(module: Module, name: str, awaiting: bool) -> dict[str, _Usage]:
    by_origin: dict[str, _Usage] = {}
    statements = [it for it in module.mentioning(name) if not it.defines and f"{name}(" in it.code]
    statements = [it for it in statements if bool(_MAY_AWAIT.search(it.code)) == awaiting]
    for statement in statements[:: 1 + len(statements) // _MAX_USES]:
        for node in statement.tree.nodes(cst.Call):
            call = Site(node, statement)
            if last_name(node) != name or call.in_lambda:
                continue
            usage = by_origin.setdefault(callee_of(call).origin, _Usage([], [], []))
            taker = call.passed_to
            if call.is_awaited or (taker and last_name(taker.node) in _TAKE_AWAITABLES):
                usage.awaited.append(call)
            elif call.is_dropped:
                usage.dropped.append(call)
            elif statement.scope.is_async and _is_used_as_is(call):
                usage.used_as_is.append(call)
    return by_origin


def _is_used_as_is(call: Site[cst.Call]) -> bool:
    parent = call.parent
    if parent and isinstance(parent.node, cst.Assign | cst.AnnAssign):
        return not flow.stores_unused_call(call.statement)
    return parent is not None and isinstance(parent.node, cst.Attribute | cst.Comparison)


def provokes_the_warning(call: Site[cst.Call]) -> bool:
    """Left un-awaited on purpose: to see the warning, or because the call itself must raise."""
    for context in flow.enclosing_contexts(call.statement):
        name = last_name(context.node)
        if re.search(r"(?i)warns|catch_warnings", name) and "Deprecat" not in context.text:
            return True
        if (expected := expected_error(context)) and _may_raise_at_once(call, expected):
            return True
    scope = call.scope
    start, end = scope.name_offsets[0], scope.offsets[1]
    text = call.module.text[start : min(end, start + 5000)]
    marks = " ".join(line.text for line in scope.decorators)
    return (
        re.search(r"(never|not)[ _]awaited(?!\()|unawaited", _without_comments(text) + marks)
        is not None
    )


def _without_comments(text: str) -> str:
    return re.sub(r"#.*|\"\"\"(?s:.*?)\"\"\"|assert_not_awaited", "", text)


def _may_raise_at_once(call: Site[cst.Call], expected: Site[Any]) -> bool:
    """An `async def` runs nothing until it is awaited, except for binding its arguments."""
    value, function = value_of(call), callee_of(call).scope
    if not must_be_awaited(value):
        return False
    if "TypeError" in expected.text or value.kind is Kind.FUTURE:
        return True
    raises = function.mentioning("raise") if function and function.is_function else []
    return bool(function and not function.is_async and raises)


def is_plain_coroutine(call: Site[cst.Call]) -> bool:
    """Made by `async def` itself, so it has no attributes of use."""
    function = callee_of(call).scope
    return (
        function.is_async
        if function
        else called_name(call).startswith("asyncio.") or bool(value_of(call).name)
    )
