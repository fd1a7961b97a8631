"""Says what statements do: act, start, stop, wait, sleep, read, check, record or log.

A call is looked up in the library table. A call of a test helper does what the helper's body does,
so moving statements into a helper changes nothing. Any other call is guessed from its name.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import libcst as cst

from reactlint.analysis import flow
from reactlint.analysis.assertions import Check, Style, check_at
from reactlint.analysis.call_effects import (
    Action,
    Effect,
    guessed_action,
    is_only_a_wrapper,
    is_used,
    known_action,
)
from reactlint.analysis.claims import Claim, Relation, claims_of_check
from reactlint.analysis.deadlines import is_deadline
from reactlint.analysis.handlers import expected_by
from reactlint.analysis.helpers import is_test_support
from reactlint.analysis.iterators import may_use_up_an_iterator
from reactlint.analysis.polls import poll_at
from reactlint.analysis.roles import is_shared
from reactlint.analysis.sleeps import sleeps_in
from reactlint.analysis.spawns import spawn_at
from reactlint.base import limits
from reactlint.base.query import query
from reactlint.inference import Kind, callee_of, lineage
from reactlint.inference.functions import enter
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Frame, Site, calls_in, receiver
from reactlint.syntax.tree import Scope, Statement

__all__ = [
    "Action", "Effect", "actions_after", "actions_before", "actions_in", "acts", "claims_of",
    "does_something", "effects_of", "has_no_side_effects", "is_repeatable", "may_wait",
    "recorded_by", "recorded_in", "starts", "stops", "waits",
]  # fmt: skip

# Leaving one of these waits for the work that was started in it.
_WORK_GROUPS = (
    "ProcessPoolExecutor", "TaskGroup", "ThreadPoolExecutor", "create_task_group", "open_nursery",
)  # fmt: skip
_SIGNALS = ("add", "put", "put_nowait", "release", "send", "set", "set_result", "update")
_APPENDING = ("append", "appendleft", "extend")
_CONSTRUCTORS = ("__init__", "__new__", "__post_init__", "__attrs_post_init__")
_PLAIN_BASES = ("abc.ABC", "builtins.object", "enum.Enum", "enum.IntEnum", "typing.NamedTuple")
_PASSIVE = (Effect.READ, Effect.CHECK, Effect.RECORD, Effect.LOG, Effect.SLEEP)
_LONGEST_GETTER = 8

Code = Statement | Site[cst.Call]
"""A statement without its block, or one call without the calls among its arguments."""


def actions_in(code: Code) -> list[Action]:
    """Return what a statement or a call does, in order, with helpers replaced by their bodies."""
    return _actions_in_statement(code, None) if isinstance(code, Statement) else _call_actions(code)


def effects_of(code: Code) -> set[Effect]:
    """Return the set of effects that a statement or a call has."""
    return {action.effect for action in actions_in(code)}


def waits(code: Code) -> bool:
    """Return True for a poll, a join, a receive or a wait for an event, but not for a sleep."""
    return Effect.WAIT in effects_of(code)


def starts(code: Code) -> bool:
    """Return True if the code starts work that runs concurrently with the test."""
    return Effect.START in effects_of(code)


def stops(code: Code) -> bool:
    """Return True if the code cancels, closes, removes or resets something."""
    return Effect.STOP in effects_of(code)


def acts(code: Code) -> bool:
    """Return True if the code changes the product or the machine. Starts and stops count."""
    return not effects_of(code).isdisjoint((Effect.ACT, Effect.START, Effect.STOP))


def does_something(code: Code) -> bool:
    """Return True if the code acts or waits, or makes a call that is not known to be passive."""
    return any(
        action.effect not in _PASSIVE or not action.is_certain for action in actions_in(code)
    )


def may_wait(statement: Statement) -> bool:
    """Return True unless a statement is known to finish at once."""
    return statement.awaits or does_something(statement) or Effect.SLEEP in effects_of(statement)


def has_no_side_effects(code: Code) -> bool:
    """Return True if the code is known only to read, assert and assign local variables."""
    harmless = (Effect.READ, Effect.CHECK)
    return all(action.effect in harmless and action.is_certain for action in actions_in(code))


def is_repeatable(statement: Statement) -> bool:
    """Return True if running a simple statement twice is known to equal running it once."""
    site = Site.of(statement)
    if statement in statement.scope.yields or statement in statement.module.damage:
        return False
    if site.find(cst.AugAssign) or any(loop.node.asynchronous for loop in site.find(cst.CompFor)):
        return False
    if any(call.in_lambda and not has_no_side_effects(call) for call in site.find(cst.Call)):
        return False
    return has_no_side_effects(statement) and not may_use_up_an_iterator(statement)


def recorded_in(statement: Statement) -> frozenset[str]:
    """Return the variables that a statement records into, such as `seen` in `seen.add(x)`."""
    step = flow.step_of(statement)
    owner = receiver(step) if step else None
    if step and owner and (last_name(step.node) in _SIGNALS or Effect.RECORD in effects_of(step)):
        return owner.variables
    return statement.binds


def recorded_by(work: Site[Any]) -> frozenset[str]:
    """Return the variables that a lambda, or a method such as `seen.add`, records into."""
    methods = [method for method in work.find(cst.Attribute) if method.called_as or method == work]
    recording = (method for method in methods if last_name(method.node) in (*_SIGNALS, *_APPENDING))
    return frozenset[str]().union(*(method.variables for method in recording))


def claims_of(action: Action) -> list[Claim]:
    """Return the claims of an action, in terms of the variables of its own function."""
    site = action.site
    if action.effect is not Effect.CHECK:
        return []
    check = Check(site, Style.ASSERT) if type(site.node) is cst.Assert else None
    check = check_at(site) if type(site.node) is cst.Call else check
    return claims_of_check(check) if check else [Claim(site, Relation.HOLDS)]


def actions_before(statement: Statement) -> Iterator[Action]:
    """Yield what a function can have done before a statement, latest first."""
    for earlier in flow.before(statement):
        yield from reversed(_actions_seen_from(earlier, None, statement))


def actions_after(statement: Statement) -> Iterator[Action]:
    """Yield what a function can do after a statement."""
    yield from _exits_after(statement, None)
    for later in flow.after(statement):
        yield from _actions_seen_from(later, None, statement)


def actions_from(statement: Statement) -> Iterator[Action]:
    """Yield what a function can do in a statement, in its block, and after it."""
    for inner in (statement, *statement.inside()):
        yield from _actions_seen_from(inner, None, None)
    yield from actions_after(statement)


def _actions_seen_from(
    statement: Statement, frame: Frame | None, viewpoint: Statement | None
) -> list[Action]:
    """Return a statement's actions. A poll counts as one wait, unless `viewpoint` is inside it."""
    polls = filter(_is_a_waiting_poll, statement.ancestors())
    is_in_a_poll = any(not (viewpoint and poll.contains(viewpoint)) for poll in polls)
    own = [] if is_in_a_poll else _actions_in_statement(statement, frame)
    is_simple = statement.stop == statement.index + 1
    return [*own, *_exits_after(statement, frame)] if is_simple else own


def _exits_after(statement: Statement, frame: Frame | None) -> Iterator[Action]:
    """Yield the exit actions of the `with` blocks whose last statement this is."""
    for block in statement.ancestors():
        if block.stop != statement.stop:
            return
        for item in flow.with_items(block):
            context = Site(item.node, block, frame)
            if last_name(context.node) in _WORK_GROUPS:
                yield Action(context, Effect.WAIT)
            elif block.is_async and type(item.node) is cst.Call and not is_deadline(context):
                yield Action(context, Effect.STOP, is_certain=False)


@query(on_cycle=False)
def _is_a_waiting_poll(loop: Statement) -> bool:
    """Return True for a loop that waits until something holds, but not for one that searches."""
    if loop.keyword not in flow.LOOPS:
        return False
    if loop.is_async or any(_is_one_wait(call) for call in calls_in(loop)):
        return True
    if not poll_at(loop):
        return False
    return any(
        sleeps_in(statement) or (loop.keyword == "while" and statement.awaits) or waits(statement)
        for statement in loop.inside()
    )


def _is_one_wait(call: Site[cst.Call]) -> bool:
    action = known_action(call)
    return action is not None and action.effect is Effect.WAIT


def _actions_in_statement(statement: Statement, frame: Frame | None) -> list[Action]:
    if statement.defines or statement.keyword == "@" or statement.imports:
        return []
    return _actions_at(Site.of(statement, frame)) if not statement.does_nothing else []


@query(on_cycle=[])
def _actions_at(site: Site[Any]) -> list[Action]:
    statement = site.statement
    if _is_a_waiting_poll(statement):
        can_fail = any(Effect.CHECK in effects_of(inner) for inner in statement.inside())
        return [Action(site, Effect.WAIT), *[Action(site, Effect.CHECK)] * can_fail]
    calls = _in_running_order(calls_in(statement, site.frame))
    actions = [action for call in calls for action in _call_actions(call)]
    awaited = (
        await_ for await_ in site.find(cst.Await) if type(await_.node.expression) is not cst.Call
    )
    actions += [Action(await_, Effect.WAIT) for await_ in awaited]
    if statement.keyword in ("assert", "raise"):
        actions.append(Action(site, Effect.CHECK))
    elif statement.keyword == "del":
        actions.append(Action(site, Effect.STOP))
    elif statement.binds and any(type(target) is not cst.Name for target in statement.tree.targets):
        actions.append(Action(site, Effect.RECORD))
    return actions


def _in_running_order(calls: list[Site[cst.Call]]) -> list[Site[cst.Call]]:
    """Return the calls innermost first, without the coroutines that are handed to a new task."""
    if len(calls) < 2:
        return calls
    handed_over = [spawn.work for spawn in map(spawn_at, calls) if spawn]
    own = (call for call in calls if call not in handed_over)
    return sorted(own, key=lambda call: -sum(1 for _ in call.ancestors()))


@query(on_cycle=[])
def _call_actions(call: Site[cst.Call]) -> list[Action]:
    if action := known_action(call):
        is_a_check = action.effect is Effect.WAIT and last_name(call.node) == "until"
        return [action, *[Action(call, Effect.CHECK)] * is_a_check]
    if is_only_a_wrapper(call):
        return []
    if (summary := _summary_of_helper(call)) is not None:
        return summary
    if check := check_at(call):
        is_awaited = check.style in (Style.STREAM, Style.AWAITED)
        return [*[Action(call, Effect.WAIT)] * is_awaited, Action(call, Effect.CHECK)]
    if expected_by(call):
        return [Action(call, Effect.CHECK)]
    guess = guessed_action(call)
    callee = callee_of(call)
    if callee.kind is Kind.CLASS and callee.scope and _only_holds_data(callee.scope):
        return [Action(call, Effect.READ)]
    if callee.function and guess.effect is not Effect.WAIT and is_used(call):
        if _only_reads(callee.function):
            return [Action(call, Effect.READ)]
        return [guess._replace(is_certain=False)]
    return [guess]


def _summary_of_helper(call: Site[cst.Call]) -> list[Action] | None:
    """Return the actions in the body of a test helper, or None for any other callee.

    A fake's method is not a helper, because it stands for the product.
    """
    callee = callee_of(call)
    helper = callee.scope if callee.kind is Kind.FUNCTION else None
    if helper is None or not is_test_support(helper, call.module):
        return None
    is_method_of_fake = (
        helper.parent is not None and helper.parent.is_class and not is_shared(helper)
    )
    if is_method_of_fake or helper.yields or (helper.is_async and _is_left_for_later(call)):
        return None
    if limits.HELPER_STATEMENTS.is_passed_by(len(helper.statements)):
        return None
    frame = enter(callee, call)
    return list(_actions_among(helper.statements, frame)) if frame else None


def _is_left_for_later(call: Site[cst.Call]) -> bool:
    """Return True if a call's coroutine is not awaited, returned or run by a wrapper here."""
    outer_call = call.passed_to
    is_run = call.is_awaited or call.statement.keyword == "return"
    return not is_run and not (outer_call and is_only_a_wrapper(outer_call))


def _actions_among(statements: Iterable[Statement], frame: Frame) -> Iterator[Action]:
    actions = (
        action for statement in statements for action in _actions_seen_from(statement, frame, None)
    )
    return limits.HORIZON.first(actions)


@query(on_cycle=False)
def _only_reads(function: Scope) -> bool:
    """Return True for a short function of the product whose body has no side effects."""
    if function.decorators or function.yields or len(function.statements) > _LONGEST_GETTER:
        return False
    body = [statement for statement in function.statements if not statement.does_nothing]
    keywords = ("", "assert", "return", "if", "elif", "else", "for")
    return bool(body) and all(
        statement.keyword in keywords and has_no_side_effects(statement) for statement in body
    )


def _only_holds_data(cls: Scope) -> bool:
    """Return True if making an instance runs no code, as with a dataclass or an enumeration."""
    return all(
        not any(binders_of(base.scope, name) for name in _CONSTRUCTORS)
        if base.scope
        else base.name in _PLAIN_BASES
        for base in lineage(cls)
    )
