import os
from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Scope,
    Site,
    Statement,
    claims_among,
    clocks,
    in_poll,
    marks_of,
    rule,
    screens,
    vocabulary,
)

from ._elapsed import Bound, bound_of
from ._screens import assertions_beside

_LARGEST_REPORTED_BOUND = 2
_SMALLEST_SAFE_MARGIN = 1
_COMPARISONS = ("<", ">", "approx", "Less", "Greater", "Almost")
_CLOCKS = ("time", "monotonic", "perf_counter", "current_time", "now", "default_timer")
_STOPWATCHES = screens.words_from(lambda module: screens.helpers_mentioning(module, _CLOCKS))


@rule(
    "RL204",
    "warning",
    on=(cst.Assert, cst.Expr),
    screen=assertions_beside(screens.CLOCK_READS | _STOPWATCHES).holding(*_COMPARISONS),
)
def wall_clock_assertion(site: Site[Any]) -> Iterator[Fault]:
    """Checks for an upper bound of two seconds or less on real elapsed time.

    The rule also reports a window of less than a second, such as `5 <= elapsed < 5.2`, and a bound
    whose value it cannot work out.

    A clock that still runs counts as real. Examples are `perf_counter` under time-machine, any
    clock under `freeze_time(tick=True)`, and `time.monotonic` under looptime.

    ## Why is this bad?
    A busy machine can stall a test for that long, so the assertion fails while the code is right.

    ## Example
    ```python
    async def test_drums_spin_together(laundry):
        began = time.monotonic()
        await asyncio.gather(laundry.wash(), laundry.wash())
        assert time.monotonic() - began < 0.1
    ```

    ## Use instead
    ```python
    async def test_drums_spin_together(laundry):
        await asyncio.gather(laundry.wash(), laundry.wash())
        assert laundry.most_drums_at_once == 2
    ```

    ## What is not reported
    - A lower bound, such as `elapsed >= 0.1`.
    - A guard against a hang: `elapsed < 10`, or the deadline of a poll.
    - A clock that is frozen, patched or virtual, such as `loop.time()` under looptime.
    - A benchmark, such as a test in `TestSortingPerformance`, and a test that is marked `serial`,
      `timing` or `xdist_group` to run alone.
    """
    statement, function = site.statement, site.scope
    bounds = filter(None, map(bound_of, claims_among([statement])))
    tight = [bound for bound in bounds if bound.is_upper and _is_tight(bound, statement)]
    if not tight or in_poll(statement) or _is_a_benchmark_or_runs_alone(function):
        return
    if any(clocks.is_real_time(bound.end, function) for bound in tight):
        yield Fault(
            site,
            "this upper bound on real time can fail on a busy machine",
            "assert on what happened, such as an order or an overlap, or use a fake clock",
        )


def _is_tight(upper: Bound, assertion: Statement) -> bool:
    """Return True unless an upper bound is known to be generous, as a guard against a hang is."""
    if upper.seconds is None:
        return True
    if upper.seconds < 0:
        return False  # It could never hold, so the product must have replaced one of the readings.
    margin = upper.seconds - _expected_seconds(upper, assertion)
    return upper.seconds <= _LARGEST_REPORTED_BOUND or margin < _SMALLEST_SAFE_MARGIN


def _expected_seconds(upper: Bound, assertion: Statement) -> float:
    """Return how long the test expects the work to take, going by its lower bounds."""
    nearby = filter(None, (assertion.previous, assertion, assertion.next))
    bounds = filter(None, map(bound_of, claims_among(nearby)))
    lower = (bound for bound in bounds if not bound.is_upper and bound.start == upper.start)
    return max([upper.expected, *(bound.seconds or 0 for bound in lower)])


def _is_a_benchmark_or_runs_alone(test: Scope) -> bool:
    marks = [name for mark in marks_of(test) for name in mark.names]
    classes = (scope.name for scope in test.outward() if scope.is_class)
    groups = (*marks, *classes, os.path.basename(test.module.path))
    runs_alone = any(mark in vocabulary.ONE_AT_A_TIME for mark in marks)
    return runs_alone or any(group in vocabulary.BENCHMARK for group in groups)
