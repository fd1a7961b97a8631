"""When a series of attempts pauses, passes and fails."""

from traceback import format_exception_only
from typing import NamedTuple, Self

from . import loops
from .arguments import ErrorKinds, checked_kinds, checked_seconds
from .clocks import DEFAULT_DEADLINE, Deadline, Pace, block, loop_pace

SHORTEST_PATIENCE = 1.0
"""Real seconds that an async attempt may take, however short the timeout is."""


class Plan(NamedTuple):
    timeout: float
    interval: float | None
    hold: float
    retried: tuple[type[BaseException], ...]

    @classmethod
    def checked(
        cls, timeout: float, interval: float | None, hold: float, ignoring: ErrorKinds
    ) -> Self:
        ignored = checked_kinds(ignoring, "`ignoring`")
        if BaseException in ignored:
            raise TypeError("`ignoring` BaseException would swallow cancellation and Ctrl-C")
        return cls(
            checked_seconds(timeout, "timeout"),
            None if interval is None else checked_seconds(interval, "interval"),
            checked_seconds(hold, "hold"),
            (AssertionError, *ignored),
        )

    def patience(self) -> float:
        """Real seconds for one attempt: a virtual clock would jump past its I/O and threads."""
        is_virtual = loop_pace() is Pace.VIRTUAL
        timeout = min(self.timeout, DEFAULT_DEADLINE) if is_virtual else self.timeout
        return max(timeout, SHORTEST_PATIENCE)


class Run:
    """One series of attempts: reach success, then hold it."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.is_done = self.is_holding = False
        self.failure: BaseException | None = None
        self._deadline = Deadline(plan.timeout)
        self._tries, self._is_last = 0, False
        self._failure_text, self._same_since = "", 0.0

    def begin_attempt(self) -> None:
        # The last one begins after the deadline, so a stall of the machine hides no change.
        self._tries, self._is_last = self._tries + 1, self._deadline.is_reached

    def passed(self) -> None:
        self.failure = None
        self.is_done = self._is_last if self.is_holding else not self.plan.hold
        if not self.is_holding:
            self.is_holding = True
            self._deadline.restart(self.plan.hold)

    def holds_back(self, error: BaseException) -> bool:
        """Whether to try again. If not, the error goes on, with a note on the wait."""
        elapsed = self._deadline.elapsed
        if self.is_holding or not self.plan.retried:
            error.add_note(f"held for {elapsed:.3g} s of the {self.plan.hold:g} s required")
        elif isinstance(error, self.plan.retried):
            text = "".join(format_exception_only(error))
            if text != self._failure_text:
                self._failure_text, self._same_since = text, elapsed
            self.failure = error
            if not self._is_last:
                return True
            unchanged = min(elapsed - self._same_since, self.plan.timeout)
            error.add_note(
                f"still failing after {self.plan.timeout:g} s and {self._tries} attempt(s), "
                f"in this way for the last {unchanged:.3g} s"
            )
        self.is_done = True
        return False

    def hung(self, seconds: float) -> AssertionError:
        self.is_done = True
        before = f"; the one before failed with {self._failure_text}" if self.failure else ""
        return AssertionError(
            f"attempt {self._tries} was still waiting after {seconds:g} s{before}"
        )

    def block(self) -> None:
        block(self._deadline.next_pause(self.plan.interval))

    async def pause(self) -> None:
        await loops.sleep(self._deadline.next_pause(self.plan.interval))
        if self._deadline.is_reached:
            await loops.settle()
