"""Sleeps, polls, deadlines and the clocks that they run on."""

import re
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis.flow import (
    LOOPS,
    assigned_names,
    enclosing_contexts,
    enclosing_loop,
    shares_variable,
)
from reactlint.analysis.roles import Role, in_test_flow, references, role_of
from reactlint.inference.fixtures import fixtures_used, is_test, marks_of
from reactlint.inference.infer import value_of
from reactlint.inference.members import is_instance
from reactlint.inference.naming import called_name, callee_of, constant, is_named, public_name
from reactlint.inference.values import Kind
from reactlint.syntax.bindings import bindings
from reactlint.syntax.site import Site, argument, calls_in, dotted, last_name, receiver
from reactlint.syntax.tree import Module, Scope, Statement

CLOCK_WORDS = (
    "time", "time_ns", "monotonic", "monotonic_ns", "perf_counter", "perf_counter_ns",
    "default_timer", "current_time", "now", "utcnow",
)  # fmt: skip
EXPIRING_SCOPES = ("move_on_after", "move_on_at")

_BLOCKING_SLEEPS = ("time.sleep",)
_GREEN_SLEEPS = ("gevent.sleep", "gevent.hub.sleep", "eventlet.sleep")
_ASYNC_SLEEPS = ("asyncio.sleep", "anyio.sleep", "trio.sleep", "tornado.gen.sleep", "curio.sleep")
_DEADLINE_NAME = re.compile(r"(?i)timeout|deadline|^fail_a(fter|t)$|^move_on_|^wait_for$")
_VIRTUAL_LOOP = re.compile(
    r"autojump|MockClock|mock_clock|looptime|solipsism|VirtualTime\w*Loop|aiotools.*VirtualClock"
    r"|aiofastforward|sleepfake|patch\w*(\.object)?\([^)]*\bsleep\b|setattr\([^)]*\bsleep\b"
)
_FAKE_CLOCK = re.compile(
    r"freeze_time|freezer|time_machine|TestScheduler|(?i:(fake|mock|virtual|manual)_?(clock|time\b))"
    r"|(patch\w*(\.object)?|setattr)\([^)]*\b(time|monotonic|perf_counter|datetime)\b"
)


class Sleep(NamedTuple):
    call: Site[cst.Call]
    name: str
    seconds: float | None

    @property
    def blocks_the_thread(self) -> bool:
        return self.name in _BLOCKING_SLEEPS


def sleep_words(module: Module) -> frozenset[str]:
    """The names by which a module can call a sleep."""
    found: frozenset[str] | None = module.scope.memo.get(sleep_words)
    if found is None:
        listed = [name.rpartition(".")[2] for name in module.project.settings.sleep_functions]
        words = ["sleep", "timer"]
        words += [word for pattern in listed for word in module.words if fnmatchcase(word, pattern)]
        found = module.scope.memo[sleep_words] = module.with_aliases(words)
    return found


def sleep_at(call: Site[cst.Call]) -> Sleep | None:
    """A sleep that takes place here: called, and awaited if it has to be."""
    if last_name(call.node) not in sleep_words(call.module):
        return None
    callee = callee_of(call)
    name = public_name(callee)
    if name in _ASYNC_SLEEPS or name == "reactivex.timer":
        runner = call.passed_to
        is_run = runner is not None and last_name(runner.node) in ("run", "run_until_complete")
        if not (call.is_awaited or is_run or _is_piped_and_awaited(call)):
            return None
    elif name not in (*_BLOCKING_SLEEPS, *_GREEN_SLEEPS):
        if not is_named(callee, call.module.project.settings.sleep_functions, call.module):
            return None
        if value_of(call).kind is Kind.COROUTINE and not call.is_awaited:
            return None
    length = argument(call, 0, "delay", "seconds", "duration", "duetime")
    seconds = constant(length) if length else 0 if name in _GREEN_SLEEPS else None
    return Sleep(call, name, seconds if isinstance(seconds, int | float) else None)


def _is_piped_and_awaited(timer: Site[cst.Call]) -> bool:
    """`await rx.timer(1).pipe(ops.first())` and `rx.timer(1).run()`, with the item unused."""
    method = timer.parent
    outer = method.parent if method and type(method.node) is cst.Attribute else None
    if outer is None or type(outer.node) is not cst.Call or not outer.is_dropped:
        return False
    return outer.is_awaited or last_name(outer.node) == "run"


def sleeps_in(statement: Statement) -> list[Sleep]:
    code = statement.code
    if not any(word in code for word in sleep_words(statement.module)):
        return []
    return [sleep for call in calls_in(statement) if (sleep := sleep_at(call))]


def is_poll(loop: Statement) -> bool:
    """A loop that ends on a condition."""
    if loop.keyword == "while" or re.search(r"(?i)eventually|retry|attempt|poll", loop.code):
        return True
    return any(line.keyword in ("break", "return", "raise") for line in loop.inside())


def in_poll(statement: Statement) -> bool:
    """The condition of a `while` is part of its loop."""
    blocks = (statement, *statement.ancestors()) if statement.keyword == "while" else None
    return any(it.keyword in LOOPS and is_poll(it) for it in blocks or statement.ancestors())


def exits_of(loop: Statement) -> list[Statement]:
    return [
        line
        for line in loop.inside()
        if line.keyword == "return" or (line.keyword == "break" and enclosing_loop(line) is loop)
    ]


def is_deadline(site: Site[Any]) -> bool:
    """`asyncio.timeout(...)`, `fail_after(...)`, `wait_for(...)` and their kin."""
    if type(site.node) is not cst.Call:
        return False
    name = called_name(site).rpartition(".")[2] or last_name(site.node)
    if name == "wait":
        return argument(site, None, "timeout") is not None
    limit = argument(site, 1 if name == "wait_for" else 0, "timeout", "delay")
    return bool(_DEADLINE_NAME.search(name)) and not (limit and constant(limit) is None)


def has_local_deadline(site: Site[Any]) -> bool:
    around = (*site.ancestors(), *enclosing_contexts(site.statement))
    return any(map(is_deadline, around))


def has_deadline(site: Site[Any], depth: int = 2) -> bool:
    """Its own, one around every call of its function, or pytest-timeout's."""
    scope = site.scope
    config = site.module.project.layout.pytest
    is_configured = config.timeout not in ((), ("0",)) or "--timeout" in " ".join(config.addopts)
    if is_configured or has_local_deadline(site):
        return True
    if any(re.search(r"\btimeout\b|fail_after", mark) for mark in marks_of(scope)):
        return True
    if depth and role_of(scope) is Role.HELPER and (callers := list(references(scope))):
        return all(has_deadline(caller, depth - 1) for caller in callers)
    return False


def _setting_of(function: Scope) -> str:
    """The text of everything that sets a test up: itself, its marks, hooks and fixtures."""
    outer = [scope for scope in function.outward() if scope.is_function][-1:]
    scopes = [*outer, *(fixtures_used(outer[0]) if outer and is_test(outer[0]) else ())]
    for scope in function.outward():
        for hook in ("setUp", "asyncSetUp", "setup_method", "event_loop", "event_loop_policy"):
            scopes += [line.defines for line in bindings(scope).get(hook, ()) if line.defines]
    texts = [it.module.text[it.name_offsets[1] : it.offsets[1]][:20_000] for it in scopes]
    options = function.module.project.layout.pytest.addopts
    return "\n".join([*texts, *marks_of(function), *options])


def _clocks(function: Scope) -> tuple[bool, bool]:
    setting = _setting_of(function)
    return bool(_VIRTUAL_LOOP.search(setting)), bool(_FAKE_CLOCK.search(setting))


def _remembered_clocks(function: Scope) -> tuple[bool, bool]:
    memo = function.module.project.memo
    return memo.recall(function.memo, _clocks, (False, False), _clocks, function)


def is_virtual(sleep: Sleep) -> bool:
    """No real time passes: the loop's clock jumps, or the sleep is patched."""
    scope = sleep.call.scope
    if not _remembered_clocks(scope)[0]:
        return False
    return not sleep.blocks_the_thread or bool(
        re.search(r"time[\"', .]+sleep[\"']", _setting_of(scope))
    )


def has_fake_clock(function: Scope) -> bool:
    return any(_remembered_clocks(function))


def reads_the_clock(site: Site[Any]) -> bool:
    """`time.monotonic()`, `loop.time()`, or a project's own wrapper under such a name."""
    if type(site.node) is not cst.Call:
        return False
    if last_name(site.node) not in site.module.with_aliases(CLOCK_WORDS):
        return False
    callee = callee_of(site)
    if callee.kind is Kind.EXTERNAL:
        return callee.name.startswith(
            ("time.", "timeit.", "datetime.", "asyncio.", "anyio.", "trio.")
        )
    if callee.scope and site.module.project.is_test_code(callee.scope.module.path):
        return False
    owner = receiver(site)
    if site.node.args or last_name(site.node) in ("now", "utcnow"):
        return False
    return owner is None or value_of(owner).kind is Kind.MODULE or is_event_loop(owner)


def is_event_loop(site: Site[Any]) -> bool:
    value = value_of(site)
    if is_instance(value, "asyncio.AbstractEventLoop"):
        return True
    return not value.is_known and dotted(site.node).lower().endswith("loop")


def is_fixed_wait(sleep: Sleep) -> bool:
    """Time that the test flow spends outside any poll; `is_virtual` says whether it is real."""
    statement = sleep.call.statement
    return sleep.seconds != 0 and not in_poll(statement) and in_test_flow(statement)


def counts_down(test: Statement, loop: Statement) -> bool:
    """Whether an `if` or `while` watches the clock, or a counter that the loop changes."""
    counters = {it.code.split()[0] for it in loop.inside() if re.match(r"[\w.]+ [-+]= ", it.code)}
    timed = [line for line in loop.inside() if any(map(reads_the_clock, calls_in(line)))]
    counters |= {name for line in timed for name in assigned_names(line)}
    return shares_variable(test, counters) or any(map(reads_the_clock, calls_in(test)))


def is_bounded(loop: Statement) -> bool:
    """Whether a loop ends by itself when what it waits for never happens."""
    if loop.keyword == "for":
        return re.search(r"\brange\(", loop.code) is not None
    tests = [loop, *(line for line in loop.inside() if line.keyword in ("if", "assert"))]
    return any(counts_down(test, loop) for test in tests)
