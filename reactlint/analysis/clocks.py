"""Recognises calls that read a clock, and decides whether a test sees real time."""

from typing import Any

import libcst as cst

from reactlint.analysis import flow, vocabulary
from reactlint.analysis.set_up import SetUp, set_up_of
from reactlint.base.query import query
from reactlint.inference import Kind, called_name, callee_of, constant, is_instance, value_of
from reactlint.inference.collection import is_test
from reactlint.inference.marks import marks_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, argument, receiver
from reactlint.syntax.tree import Scope

CLOCK_WORDS = (
    "time", "time_ns", "monotonic", "monotonic_ns", "perf_counter", "perf_counter_ns",
    "default_timer", "current_time", "now", "utcnow",
)  # fmt: skip
_CLOCK_MODULES = (
    "time.",
    "timeit.",
    "datetime.",
    "asyncio.",
    "anyio.",
    "trio.",
    "pendulum.",
    "arrow.",
    "django.utils.timezone.",
)
_LOOP_CLOCK_MODULES = ("asyncio.", "anyio.", "trio.")
_FREEZEGUN = ("freezegun", "freeze_time", "freezer")
_TIME_MACHINE = ("time_machine",)
# time-machine never replaces these. Its version 2 does replace `monotonic`.
_PERFORMANCE_COUNTERS = ("perf_counter", "perf_counter_ns", "default_timer")


@query(on_cycle=False)
def has_virtual_loop(function: Scope) -> bool:
    """Return True if the event loop jumps to its next timer instead of waiting for it."""
    options = function.module.project.layout.pytest.addopts
    flags = (option for option in options if option.startswith("--"))
    is_configured = any(flag in vocabulary.VIRTUAL_LOOP for flag in flags)
    if not is_configured and not set_up_of(function).uses(vocabulary.VIRTUAL_LOOP):
        return False
    # looptime obeys the innermost mark that has an argument.
    switches = (mark.argument(0, "") for mark in marks_of(function) if "looptime" in mark.names)
    is_switched_off = constant(next(filter(None, switches), None)) is False
    return not is_switched_off and "--no-looptime" not in options


@query(on_cycle=False)
def has_fake_clock(function: Scope) -> bool:
    """Return True if some clock or sleep of a function is frozen, patched or virtual."""
    set_up = set_up_of(function)
    is_patched = any(map(set_up.patches, ("sleep", "datetime", *CLOCK_WORDS)))
    if is_patched or has_virtual_loop(function) or _is_frozen(set_up, "time"):
        return True
    callers = _callers_of_helper(set_up.function)
    return bool(callers) and all(map(has_fake_clock, callers))


@query(on_cycle=True)
def is_real_time(reading: Site[cst.Call], function: Scope) -> bool:
    """Return True if the clock that a call reads runs at its real pace while a function runs."""
    set_up, owner, full_name = set_up_of(function), receiver(reading), called_name(reading)
    name = full_name.rpartition(".")[2] or last_name(reading.node)
    # `patch("app.time")` replaces a whole module, and `patch("time.time")` one of its clocks.
    owner_patches = set_up.patches(last_name(owner.node)) if owner else []
    if set_up.patches(name) or any(not patch.path.endswith("time.time") for patch in owner_patches):
        return False
    is_loop_time = full_name.startswith(_LOOP_CLOCK_MODULES) or (owner and is_event_loop(owner))
    if is_loop_time and (has_virtual_loop(function) or set_up.patches("monotonic")):
        return False
    if _is_frozen(set_up, name):
        return False
    callers = _callers_of_helper(set_up.function)
    return not callers or any(is_real_time(reading, caller) for caller in callers)


def _callers_of_helper(function: Scope) -> list[Scope]:
    is_a_helper = function.is_function and not is_test(function)
    return [caller.scope for caller in flow.callers(function)] if is_a_helper else []


def _is_frozen(set_up: SetUp, clock: str) -> bool:
    """Return True if freezegun, time-machine or a fake of the project stops the named clock."""
    if set_up.uses(vocabulary.FAKE_CLOCK):
        return True
    if set_up.uses(_FREEZEGUN) and not _keeps_ticking(set_up, _FREEZEGUN, by_default=False):
        return True
    if clock in _PERFORMANCE_COUNTERS or not set_up.uses(_TIME_MACHINE):
        return False
    return not _keeps_ticking(set_up, _TIME_MACHINE, by_default=True)


def _keeps_ticking(set_up: SetUp, library: tuple[str, ...], by_default: bool) -> bool:
    """Return True if every `tick` option that a test gives a library keeps the clock running."""
    uses = map(Site.of, set_up.statements_using(library))
    calls = [call for use in uses for call in use.find(cst.Call)]
    ticks = [constant(tick) for call in calls if (tick := argument(call, None, "tick"))]
    return all(tick is True for tick in ticks) if ticks else by_default and bool(calls)


def reads_the_clock(site: Site[Any]) -> bool:
    """Return True for `time.monotonic()`, `loop.time()`, or a project's wrapper of that name."""
    name = last_name(site.node)
    if type(site.node) is not cst.Call or name not in site.module.with_aliases(CLOCK_WORDS):
        return False
    callee, owner = callee_of(site), receiver(site)
    if callee.kind is Kind.EXTERNAL:
        return callee.name.startswith(_CLOCK_MODULES)
    is_a_fake = callee.scope and site.module.project.is_test_code(callee.scope.module.path)
    if is_a_fake or site.node.args or name in ("now", "utcnow"):
        return False
    return owner is None or value_of(owner).kind is Kind.MODULE or is_event_loop(owner)


def is_event_loop(site: Site[Any]) -> bool:
    """Return True for an asyncio event loop, or for an unknown object that is named like one."""
    value = value_of(site)
    if value.is_known:
        return is_instance(value, "asyncio.AbstractEventLoop")
    source = flow.source_of(site)
    return type(source.node) is not cst.Call and vocabulary.EVENT_LOOP.end(last_name(source.node))
