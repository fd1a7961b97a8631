"""Deadlines and pauses. They count real time, unless the event loop's clock proves virtual."""

from __future__ import annotations

from contextlib import closing

from .loops import Loop, running_loop
from .threads import Latch, real_time, set_later

DEFAULT_TIMEOUT = 10.0

LONGEST_STANDSTILL = 10.0
"""The real seconds for which a virtual clock may stand still while a timer is set."""

_TIME_FOR_FIRST_JUMP = 0.25
_SHORTEST_PAUSE = 0.001
_USUAL_PAUSE = 0.05
_ROUNDING = 1e-6


class Deadline:
    """A period that starts now. Without a loop, it always counts real time."""

    def __init__(self, seconds: float, loop: Loop | None = None) -> None:
        self.loop = loop
        self._virtual_start: float | None = None
        self._pause_ended: Latch | None = None
        self.restart(seconds)
        self._probe = loop.when_clock_is_virtual(self._count_virtual_time) if loop else None

    def _count_virtual_time(self, jumped: float) -> None:
        assert self.loop
        self._virtual_start = self.loop.time() - jumped
        if self._pause_ended:
            self._pause_ended.set()

    def restart(self, seconds: float) -> None:
        """Start a new period on the same clock."""
        self._seconds, self._real_start = seconds, real_time()
        if self.loop and self.is_virtual:
            self._virtual_start = self.loop.time()

    def close(self) -> None:
        """Leave no timer on the loop."""
        if self._probe:
            self._probe.cancel()

    @property
    def is_virtual(self) -> bool:
        return self._virtual_start is not None

    @property
    def elapsed(self) -> float:
        if self.loop and self._virtual_start is not None:
            return self.loop.time() - self._virtual_start
        elapsed = real_time() - self._real_start
        # A stall of the machine must not end a short wait before a virtual clock first jumps.
        if self._probe and elapsed < _TIME_FOR_FIRST_JUMP and self._probe.is_undecided():
            return 0
        return elapsed

    @property
    def remaining(self) -> float:
        return max(0, self._seconds - self.elapsed)

    @property
    def is_reached(self) -> bool:
        return self.remaining < _ROUNDING

    @property
    def is_past(self) -> bool:
        return self.elapsed > self._seconds + _ROUNDING

    def next_pause(self, longest: float | None = None) -> float:
        """Return the seconds until the next attempt. Pauses start short, and double."""
        elapsed = self.elapsed
        if longest is None:
            longest = max(_USUAL_PAUSE, elapsed / 100)
        # Older releases of looptime never reach a timer that lies between two of their ticks.
        pause = round(min(elapsed, longest), 3)
        return min(max(_SHORTEST_PAUSE, pause), self.remaining)

    async def wait_for(self, latch: Latch) -> None:
        """Wait until the latch is set or the deadline is reached."""
        while not latch.is_set and not self.is_reached:
            await self.pause(self.remaining, latch)

    async def pause(self, seconds: float, interrupt: Latch | None = None) -> None:
        """Let the loop run for at most that long."""
        loop = running_loop()
        ended = self._pause_ended = Latch()
        if interrupt:
            interrupt.when_set(ended.set)
        try:
            if self.is_virtual:
                await _pause_in_virtual_time(loop, ended, seconds)
            else:
                # The loop's own timers would stop, or fire early, if the test froze or moved time.
                set_later(ended, seconds)
                await loop.wait(ended)
        finally:
            ended.set()


async def wait_for(latch: Latch, seconds: float, *, real: bool = False) -> None:
    """Wait until the latch is set, for at most that long. With `real`, ignore a virtual clock."""
    with closing(Deadline(seconds, None if real else running_loop())) as deadline:
        await deadline.wait_for(latch)


async def _pause_in_virtual_time(loop: Loop, ended: Latch, seconds: float) -> None:
    before, standstill = loop.time(), Deadline(LONGEST_STANDSTILL)
    set_later(ended, LONGEST_STANDSTILL)
    await loop.wait(ended, seconds)
    # A busy loop fires a timer early, without moving its clock, if it is due within one tick.
    while seconds >= _ROUNDING and loop.time() == before and not ended.is_set:
        seconds *= 2
        await loop.wait(ended, seconds)
    if standstill.is_reached and loop.time() == before:
        raise RuntimeError(
            f"the virtual clock stood still for {LONGEST_STANDSTILL:g} real seconds; "
            "it moves only when every task is waiting"
        )
