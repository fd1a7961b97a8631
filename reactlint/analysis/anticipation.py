"""Why a test sleeps: for a condition, to let nothing happen, or to space things out."""

import re
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from reactlint.analysis import flow
from reactlint.analysis.assertions import RAISES, Style, checks_in
from reactlint.analysis.claims import Claim, claims_among
from reactlint.analysis.expectations import (
    awaits_a_change,
    poll_just_before,
    starts_something,
    was_just_waited_for,
)
from reactlint.analysis.roles import Role, in_cleanup, is_test_class, is_tidying, role_of
from reactlint.analysis.waits import (
    EXPIRING_SCOPES,
    Sleep,
    is_deadline,
    is_poll,
    reads_the_clock,
    sleeps_in,
)  # fmt: skip
from reactlint.inference.naming import name_parts
from reactlint.syntax.site import calls_in, last_name, receiver
from reactlint.syntax.tree import Scope, Statement

_LONGEST_START_UP = 20
_TIME_WORDS = re.compile(
    r"(?i)time(?!out)|elapsed|duration|_at\b|stamp|\bage\b|_age|date\b|modified|created|updated"
    r"|\bidle|_idle|latency|monotonic|perf_counter|\bnow\b|last_|_last\b|\bts\b|ttl|\bt[0-9]\b"
)
_EXPIRY = re.compile(r"(?i)expir|(?<![a-z])(p?ttl|ex|px|max_age|lifetime|lease)(?![a-z])")
_EXPLAINED_AS_NO_WAIT = re.compile(
    r"(?i)on purpose|deliberate|intentional|simulat|nothing (else )?(happens|arrives|is)"
    r"|not\W+(to )?(change|happen|fire)|(make sure|ensure|verify|test|check)\b.{0,16}\bno\b"
)
_SAYS_NO_CHANGE = re.compile(
    r"(?i)\b(unchanged|still|stays?|remains?|keeps?|never|(will|should|must|does) not)\b|n't\b"
)
_WRITES = re.compile(r"(?i)add|create|emit|insert|post|publish|put|send|submit|write")
_RECEIVES = re.compile(r"\b(recv|receive|anext\b)\w*\(|\btimeout=")


class Purpose(Enum):
    CONDITION = auto()
    """It stands in for a condition."""
    SPACING = auto()
    """It sets timestamps apart, or is itself being timed."""
    OTHER = auto()
    """A window in which nothing must happen, a sleep that is cut short, or no visible reason."""


class Anticipation(NamedTuple):
    purpose: Purpose
    dependant: Statement | None = None
    label: str = ""
    waits_out_expiry: bool = False


_NO_WAIT = Anticipation(Purpose.OTHER)


def anticipation_of(sleep: Sleep) -> Anticipation:
    statement = sleep.call.statement
    if _waits_for_nothing(sleep) or _EXPLAINED_AS_NO_WAIT.search(statement.comments):
        return _NO_WAIT
    following = list(takewhile(lambda line: not in_cleanup(line), flow.after(statement)))
    # A later sleep answers for what follows it.
    ahead = list(takewhile(lambda line: not _takes_time(line), following))
    steps, asserted = _split_at_assertions(ahead)
    claims, stimuli = list(claims_among(asserted)), _stimuli(steps)
    if _spaces_timestamps(statement, steps, claims):
        return Anticipation(Purpose.SPACING)
    earlier = list(flow.before(statement))
    if claims and not stimuli:
        first = [*steps, *asserted][0]
        if _does_its_own_waiting(first) or (first.keyword == "with" and poll_just_before(earlier)):
            return _NO_WAIT
        return _before_assertions(statement, earlier, claims)
    if loop := flow.enclosing_loop(statement):
        # At the end of a loop's body, a sleep spaces the rounds.
        earlier, steps = list(filter(loop.contains, earlier)), list(filter(loop.contains, steps))
        if not steps:
            return _NO_WAIT
    is_handing_over = role_of(statement.scope) is not Role.TEST and not (stimuli or loop)
    if steps and not is_handing_over:
        return _before_a_step([*_stimuli(steps), *steps][0], earlier, claims)
    stays_alive = (sleep.seconds or 0) > _LONGEST_START_UP
    is_last = len(ahead) == len(following)
    return _ends_start_up(statement, earlier) if is_last and not stays_alive else _NO_WAIT


def _before_assertions(
    sleep: Statement, earlier: list[Statement], claims: list[Claim]
) -> Anticipation:
    awaited = next((claim for claim in claims if awaits_a_change(claim, earlier)), None)
    if awaited is None or not _has_acted(earlier, sleep) or was_just_waited_for(claims[0], earlier):
        return _NO_WAIT
    assertion, loop = awaited.subject.statement, flow.enclosing_loop(sleep)
    if loop and (sleep.previous is None or not loop.contains(assertion)):
        return _NO_WAIT  # It spaces the rounds.
    repeats_itself = any(it.text == claims[0].text for it in claims_among(earlier[:1]))
    is_named_so = awaited.relation == "==" and _is_about_no_change(sleep.scope)
    is_explained = any(_SAYS_NO_CHANGE.search(it.comments) for it in (sleep, assertion))
    if (repeats_itself and awaited.relation == "==") or is_named_so or is_explained:
        return _NO_WAIT
    expires = any(_EXPIRY.search(line.code) for line in (sleep, assertion, *earlier[:10]))
    label = "this needs the wait to have been long enough"
    return Anticipation(Purpose.CONDITION, assertion, label, expires)


def _does_its_own_waiting(step: Statement) -> bool:
    is_receiving = "await " in step.code and _RECEIVES.search(step.code) and not checks_in(step)
    return bool(is_receiving or re.match(r"(await )?[\w.]*(poll|eventually|wait_until)", step.code))


def _is_about_no_change(test: Scope) -> bool:
    """An equality may be awaited or may have held all along; the test's name can tell which."""
    words = set(name_parts(test.name))
    return not words.isdisjoint(("no", "not", "never", "unchanged", "stays", "remains"))


def _takes_time(statement: Statement) -> bool:
    return any(sleep.seconds != 0 for sleep in sleeps_in(statement))


def _waits_for_nothing(sleep: Sleep) -> bool:
    """It is meant to be cut short, to be timed, or to vary."""
    statement = sleep.call.statement
    for context in flow.enclosing_contexts(statement):
        name = last_name(context.node)
        if name in (*RAISES, *EXPIRING_SCOPES, "suppress", "CancelScope"):
            return True
        if is_deadline(context) and context.statement.body[-1] is statement:
            return True
    if _fills_a_plain_with(statement) or "random" in statement.code:
        return True
    following = next(flow.after(statement), None)
    if following and any(check.style is Style.FAIL for check in checks_in(following)):
        return True
    flag = re.fullmatch(r"(\w+) = True", following.code) if following else None
    if flag and any(line.code == f"assert not {flag[1]}" for line in flow.after(statement)):
        return True
    handlers = (
        it for block in statement.ancestors() if block.keyword == "try" for it in block.clauses()
    )
    return any(it.keyword == "except" and "Cancel" in it.code for it in handlers)


def _fills_a_plain_with(sleep: Statement) -> bool:
    """Such a block times the sleep or holds something; `async with` may start a peer."""
    block = sleep.parent
    if block is None or block.keyword != "with" or block.code.startswith("async"):
        return False
    return block.stop == block.index + 2


def _split_at_assertions(ahead: list[Statement]) -> tuple[list[Statement], list[Statement]]:
    """What runs before the first assertion, and the assertions that come before the next action."""
    steps: list[Statement] = []
    asserted: list[Statement] = []
    for line in ahead:
        styles = {check.style for check in checks_in(line)} - {Style.FAIL}
        if asserted and (Style.RAISES in styles or (not styles and _is_action(line))):
            break
        if styles:
            asserted.append(line)
        elif not asserted and (calls_in(line) or _is_action(line)) and not _only_reports(line):
            steps.append(line)
    return steps, asserted


def _is_action(statement: Statement) -> bool:
    is_step = flow.step_of(statement) is not None and not _only_reports(statement)
    return is_step or statement.keyword in ("with", "while") or "await " in statement.code


def _only_reports(statement: Statement) -> bool:
    return re.match(r"(print|_?log(ger|ging)?\.\w+|gc\.collect)\(", statement.code) is not None


def _stimuli(steps: list[Statement]) -> list[Statement]:
    """Steps that are taken for their effect, not for a result."""
    return [
        line
        for line in steps
        if (flow.step_of(line) and not sleeps_in(line))
        or line.code.startswith("await ")
        or any(
            _WRITES.search(last_name(call.node)) for call in calls_in(line)[:1] if receiver(call)
        )
        or line.keyword == "while"
        or (line.keyword == "for" and is_poll(line))
    ]


def _has_acted(earlier: list[Statement], sleep: Statement) -> bool:
    """Whether there is anything to wait for; a fixture or a caller may have started it."""
    header = sleep.scope.header
    return bool(earlier) or (header is not None and "()" not in header.code)


def _spaces_timestamps(sleep: Statement, steps: list[Statement], claims: list[Claim]) -> bool:
    orders = ("<", "<=", ">", ">=", "!=", "about")
    ordered = [it.text for it in claims if it.relation in orders or "approx" in it.text]
    if any(map(_TIME_WORDS.search, ordered)):
        return True
    # The sleep itself is being timed.
    if steps and re.match(r"\w*(elapsed|duration)\w* = ", steps[0].code):
        return True
    neighbours = (sleep.previous, *steps[:1])
    return bool(steps) and all(it and any(map(reads_the_clock, calls_in(it))) for it in neighbours)


def _before_a_step(step: Statement, earlier: list[Statement], claims: list[Claim]) -> Anticipation:
    since_last_wait = list(takewhile(lambda line: not sleeps_in(line), earlier))
    started = next(filter(starts_something, since_last_wait[:4]), None)
    names = [last_name(call.node) for call in calls_in(step)]
    if (
        step.keyword in flow.LOOPS
        or _waits_by_itself(step, names)
        or (poll_just_before(earlier) and "cancel" not in names)
    ):
        return _NO_WAIT
    repeats = earlier and names[:1] == [last_name(it.node) for it in calls_in(earlier[0])][:1]
    if repeats or (earlier and earlier[0].keyword == "del"):
        return _NO_WAIT
    if "cancel" in names and since_last_wait:
        return Anticipation(Purpose.CONDITION, step, "cancels whatever has been reached by then")
    if names and is_tidying(names[0]) and all(it.says_nothing_is_there for it in claims):
        return _NO_WAIT
    if started:
        return Anticipation(Purpose.CONDITION, step, "this needs the other side to be ready")
    return _NO_WAIT


def _waits_by_itself(step: Statement, names: list[str]) -> bool:
    if step.code.startswith("await ") and not names:
        return True
    return bool(names) and not {"wait", "join", "gather", "result"}.isdisjoint(name_parts(names[0]))


def _ends_start_up(sleep: Statement, earlier: list[Statement]) -> Anticipation:
    """A helper or fixture that sets something going, sleeps, and hands over."""
    scope, parent = sleep.scope, sleep.scope.parent
    if role_of(scope) is Role.TEST or is_tidying(scope.name) or parent is None:
        return _NO_WAIT
    # In a fake or a nested function, a sleep after a plain step may be simulated work.
    is_shared = parent.header is None or is_test_class(parent)
    acts = [line for line in earlier if calls_in(line) and not _only_reports(line)]
    for line in acts[:4]:
        if starts_something(line) or (is_shared and line is sleep.previous and _is_command(line)):
            return Anticipation(Purpose.CONDITION, line, "this may take longer")
    return _NO_WAIT


def _is_command(statement: Statement) -> bool:
    step = flow.step_of(statement)
    name = last_name(step.node) if step else ""
    return bool(name) and name not in ("append", "add", "set") and not is_tidying(name)
