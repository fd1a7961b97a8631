from collections.abc import Iterator

import libcst as cst

from reactlint.api import Fault, Site, is_fixed_wait, rule, screens, sleep_at

from .sleep_as_wait import has_another_purpose, is_measured, spaces_steps_apart


@rule(
    "RL205",
    "warning",
    on=cst.Call,
    screen=screens.SLEEPS,
    default=False,
    yields_to=("RL301", "RL304"),
)
def fixed_wait(call: Site[cst.Call]) -> Iterator[Fault]:
    """Checks for a fixed sleep that `sleep-as-wait` allows, for projects that want no sleeps.

    ## Why is this bad?
    Most of these sleeps are quiet windows, in which nothing must happen. Such a window misses
    whatever happens just after it, and costs its whole length on every run.

    ## Example
    ```python
    async def test_no_leak(pump, alarm):
        pump.on_leak(alarm)
        await asyncio.sleep(0.1)
        alarm.assert_not_called()
    ```

    ## Use instead
    ```python
    async def test_no_leak(pump, alarm):
        pump.on_leak(alarm)
        await asyncio.wait_for(pump.finish_cycle(), 5)
        alarm.assert_not_called()
    ```

    ## What is not reported
    - A sleep that `sleep-as-wait` reports.
    - A sleep that is not a fixed wait: `sleep(0)`, the pause of a poll, background code, cleanup,
      and a sleep on a virtual clock.
    - A sleep that is being timed, or that separates timestamps or the steps of a series.
    """
    sleep = sleep_at(call)
    if sleep is None or not is_fixed_wait(sleep):
        return
    is_spacing = spaces_steps_apart(call.statement) or is_measured(call.statement)
    if has_another_purpose(sleep) and not is_spacing:
        yield Fault(
            call,
            "the test waits for a fixed time",
            "wait for something that shows the work is over, or use a virtual clock",
            seconds=sleep.seconds or 0,
        )
