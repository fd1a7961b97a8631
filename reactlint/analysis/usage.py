"""What the other uses of a function say about a call whose result is not known."""

from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import flow, vocabulary
from reactlint.analysis.handlers import expected_errors
from reactlint.analysis.namesakes import namesakes
from reactlint.base import limits
from reactlint.base.query import query
from reactlint.inference import Kind, Value, callee_of, constant, member, value_of
from reactlint.inference.branches import conditions_around
from reactlint.inference.members import defines
from reactlint.inference.modules import conftests_of
from reactlint.inference.naming import strings_in
from reactlint.inference.results import sets_work_going
from reactlint.syntax.bindings import always_leaves, binders_of
from reactlint.syntax.nodes import dotted, last_name
from reactlint.syntax.site import Site, calls_in, receiver
from reactlint.syntax.tree import Module, Statement

_TAKE_AWAITABLES = frozenset(
    "create_task ensure_future gather run run_until_complete shield wait_for".split()
)
_AWAITING_WORDS = ("await", "yield", *_TAKE_AWAITABLES)
_RAISED_AT_ONCE = frozenset(["AttributeError", "NotImplementedError", "TypeError"])


class Uses(NamedTuple):
    awaited: list[Site[Any]]
    dropped: list[Site[Any]]
    used_as_is: list[Site[Any]]


def evidence_for(call: Site[cst.Call]) -> Site[Any] | None:
    """A like call that is awaited, if the other uses do not speak against it."""
    if callee_of(call).kind is Kind.MOCK:
        return None  # Mocks share an origin, and nothing else.
    is_dual = value_of(call).kind is Kind.DUAL
    is_generated = is_made_at_run_time(callee_of(call))
    if not (is_dual or is_generated or may_be_awaited(call.module, last_name(call.node))):
        return None
    awaited, dropped, used_as_is = _uses_like(call)
    # A generated `is_open()` may well be sync beside an async `open()`.
    is_like_its_kin = is_generated and not vocabulary.QUESTION.start(last_name(call.node))
    if (is_dual or is_like_its_kin) and not (awaited or used_as_is):
        awaited = _shows_async_mode(call)
    if len(used_as_is) * 2 >= len(awaited) or len(dropped) > 1 + len(awaited):
        return None
    # Whatever it is, a variable may be there to keep it alive.
    if call.stored_as or last_name(call.node) == "pipe" or _is_buffered(call):
        return None
    function = callee_of(call).scope
    if function and function.is_function and sets_work_going(function):
        return None
    if function and not receiver(call) and call.node.args and function.module is call.module:
        return None  # What such a helper gives depends on what it is given.
    if any(it.defines for it in binders_of(call.scope, dotted(call.node.func))):
        return None  # Another function of this name says nothing of this one.
    if any(_is_in_the_other_mode(call, other) for other in awaited):
        return None
    return next((other for other in awaited if _is_alike(call, other)), None)


def speaks_against_awaiting(call: Site[cst.Call]) -> bool:
    """A like call is dropped too or used as it is, or this one is kept or only queued."""
    uses = _uses_like(call)
    others = [it for it in (*uses.dropped, *uses.used_as_is) if it != call]
    is_for_one_mode = any(_is_in_the_other_mode(call, it) for it in uses.awaited)
    return (
        len(others) > len(uses.awaited)
        or is_for_one_mode
        or bool(call.stored_as)
        or _is_buffered(call)
    )


def is_often_dropped(call: Site[cst.Call]) -> bool:
    uses = _uses_like(call)
    return len(uses.dropped) > max(1, len(uses.awaited))


def _conditions(call: Site[Any]) -> set[tuple[object, bool]]:
    return {(site.shape, holds) for site, holds in conditions_around(call.statement)}


def _is_in_the_other_mode(call: Site[cst.Call], awaited: Site[Any]) -> bool:
    """The await is in the other arm of a check, so this arm is the sync one."""
    line, other = call.statement, awaited.statement
    if line.scope is other.scope and line.index < other.index:
        arms = (it for it in line.ancestors() if it.opener.keyword == "if")
        if any(always_leaves(it) and not it.contains(other) for it in arms):
            return True
    mine = _conditions(call)
    return flow.in_other_branch(line, other) or any(
        (shape, not holds) in mine for shape, holds in _conditions(awaited)
    )


def _is_alike(call: Site[cst.Call], other: Site[Any]) -> bool:
    """In the same branch, with the same errors expected, and with arguments of the same sort."""
    expected, theirs = expected_errors(call.statement), expected_errors(other.statement)
    if (expected and not theirs) or (expected ^ theirs) & _RAISED_AT_ONCE:
        return False
    is_local = call.scope is other.scope
    if not (_conditions(other) <= _conditions(call) if is_local else not _conditions(call)):
        return False
    return _choices(call) == _choices(other) or last_name(call.node) != last_name(other.node)


def _choices(call: Site[cst.Call]) -> set[object]:
    """Its own modes, and those that picked its receiver."""
    made = [it.site for it in callee_of(call).trail() if it.site and it.site.scope is call.scope]
    calls = (it for it in (call, *made) if type(it.node) is cst.Call)
    keys = (it for site in made if type(site.node) is cst.Subscript for it in strings_in(site))
    return {it for it in keys if it in vocabulary.MODE}.union(*map(_modes, calls))


def _modes(call: Site[cst.Call]) -> set[object]:
    """The arguments that can choose between a sync and an async result."""
    modes: set[object] = set()
    for arg in call.node.args:
        given, keyword = call.at(arg.value), last_name(arg.keyword)
        if keyword in vocabulary.MODE and isinstance(flag := constant(given), bool):
            modes.add((keyword, flag))
        elif given.path and (function := value_of(given).function):
            modes.add(function.is_async)
        elif given.path and value_of(given).kind is Kind.ASYNC_MOCK:
            modes.add(True)
        elif given.path and value_of(given).kind is Kind.CLASS and value_of(call).optional:
            modes.add(value_of(given).name)
    return modes


@query()
def may_be_awaited(module: Module, name: str) -> bool:
    """Whether the name stands beside an awaiting word, here or in a `conftest.py` above."""
    homes = (home for home in (module, *conftests_of(module)) if name in home.words)
    return any(_may_await(line, name) for home in homes for line in home.scope.mentioning(name))


def _may_await(line: Statement, name: str) -> bool:
    before = line.code.rpartition(f"{name}(")[0]
    return any(word in before for word in _AWAITING_WORDS)


def _uses_like(call: Site[cst.Call]) -> Uses:
    """How the same method, on a receiver of the same origin, is used here and in `conftest.py`."""
    name, origin = last_name(call.node), callee_of(call).origin
    homes = [it for it in (call.module, *conftests_of(call.module)) if origin and name in it.words]
    total = Uses([], [], [])
    for awaiting in (True, False):
        for home in homes:
            for sites, more in zip(
                total, _tally(home, name, awaiting).get(origin, ()), strict=False
            ):
                sites += more
    return total


@query(on_cycle={})
def _tally(module: Module, name: str, awaiting: bool) -> dict[str, Uses]:
    """By origin. Those that may await are sampled apart, so that no others crowd them out."""
    by_origin: dict[str, Uses] = {}
    lines = [
        it
        for it in module.scope.mentioning(name)
        if f"{name}(" in it.code and _may_await(it, name) == awaiting
    ]
    step = 1 + len(lines) // limits.USES.size if limits.USES.is_passed_by(len(lines)) else 1
    for line in lines[::step]:
        for call in (it for it in calls_in(line) if last_name(it.node) == name):
            uses = by_origin.setdefault(callee_of(call).origin, Uses([], [], []))
            taker = call.passed_to
            if call.is_awaited or (taker and last_name(taker.node) in _TAKE_AWAITABLES):
                uses.awaited.append(call)
            elif call.is_dropped:
                uses.dropped.append(call)
            elif line.scope.is_async and _is_used_as_is(call):
                uses.used_as_is.append(call)
    return by_origin


def _is_used_as_is(call: Site[cst.Call]) -> bool:
    parent = call.parent
    if parent and isinstance(parent.node, cst.Assign | cst.AnnAssign):
        return flow.dropped_call(call.statement) is None
    return parent is not None and isinstance(parent.node, cst.Attribute | cst.Comparison)


def _shows_async_mode(call: Site[cst.Call]) -> list[Site[Any]]:
    """Where the same function awaits another dual-mode, or generated, method of the object."""
    owner = receiver(call)
    for use in flow.uses_of(dotted(owner.node), call.scope) if owner and dotted(owner.node) else ():
        other = use.method_call
        if other and other.is_awaited and _mode_of(other) == _mode_of(call):
            return [other]
    return []


def _mode_of(call: Site[cst.Call]) -> tuple[bool, bool]:
    return value_of(call).kind is Kind.DUAL, is_made_at_run_time(callee_of(call))


def is_made_at_run_time(method: Value) -> bool:
    """Its object's class is all in sight and does not define it, as with a client from a schema."""
    owner = method.base
    if method.is_known or owner is None or owner.kind is not Kind.INSTANCE or owner.scope is None:
        return False
    hook = member(owner, "__getattr__").function
    if hook is None or hook.mentioning("getattr") or defines(owner, method.step):
        return False  # A proxy has whatever its target has.
    return not (method.site and namesakes(method.site.module, method.step))  # A subclass's.


def is_on_a_pipeline(call: Site[cst.Call]) -> bool:
    return any(value.step == "pipeline" for value in callee_of(call).trail())


def _is_buffered(call: Site[cst.Call]) -> bool:
    """Commands that are queued on a pipeline and sent by a later `execute()`."""
    target, name = receiver(call), last_name(call.node)
    if target is None or name == "execute":
        return False
    if is_on_a_pipeline(call):
        return name not in ("watch", "unwatch", "reset", "discard", "aclose")
    lines = (*flow.before(call.statement), *flow.after(call.statement))
    nearby = (it for line in lines if line.mentions(target.variables) for it in calls_in(line))
    return any(
        last_name(it.node) in ("multi", "execute") and all(arg.keyword for arg in it.node.args)
        for it in nearby
    )
