"""Reading the time, and whether the time that a test sees is real."""

from typing import Any

import libcst as cst

from reactlint.analysis import vocabulary
from reactlint.analysis.set_up import set_up_of
from reactlint.base.query import query
from reactlint.inference import Kind, callee_of, is_instance, value_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, receiver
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


@query(on_cycle=False)
def has_virtual_loop(function: Scope) -> bool:
    """The event loop jumps to its next timer instead of waiting for it."""
    options = function.module.project.layout.pytest.addopts
    is_configured = any(it.startswith("--") and it in vocabulary.VIRTUAL_LOOP for it in options)
    return is_configured or set_up_of(function).uses(vocabulary.VIRTUAL_LOOP)


@query(on_cycle=False)
def has_fake_clock(function: Scope) -> bool:
    """Whether the time that it reads or sleeps through is frozen, patched or virtual."""
    set_up = set_up_of(function)
    is_patched = any(map(set_up.patches, ("sleep", "datetime", *CLOCK_WORDS)))
    return is_patched or has_virtual_loop(function) or set_up.uses(vocabulary.FAKE_CLOCK)


def reads_the_clock(site: Site[Any]) -> bool:
    """`time.monotonic()`, `loop.time()`, or a project's own wrapper under such a name."""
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
    value = value_of(site)
    is_named_so = type(site.node) is not cst.Call and vocabulary.EVENT_LOOP.end(
        last_name(site.node)
    )
    return is_instance(value, "asyncio.AbstractEventLoop") or (is_named_so and not value.is_known)
