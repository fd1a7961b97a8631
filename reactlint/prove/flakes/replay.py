"""Run a test under one kind of delay, to show its failure in pytest's own words."""

import math
import shlex

from reactlint.base.errors import ReactlintError
from reactlint.prove.flakes.delays import MODES, single_delays
from reactlint.prove.probe.events import PLAIN, THREAD, WAKE
from reactlint.prove.runner import Pytest, Setup
from reactlint.prove.suite import Request, Suite
from reactlint.prove.trials import Outcome, Trial

_PLAIN_RUNS = 30


def replay_command(trial: Trial, request: Request) -> str:
    """Return the command that replays a trial. It names no line, so it survives an edit."""
    delay = PLAIN if trial.is_plain else f"{trial.mode}:{trial.delay:g}"
    words = ["reactlint", "prove", "--replay", delay, trial.test]
    words += ["--python", request.python] if request.python else []
    words += ["--", *request.pytest_arguments] if request.pytest_arguments else []
    return shlex.join(words)


class Replay:
    """Delays each place of one kind in turn, and then all of them, until a test fails."""

    def __init__(self, suite: Suite, delay: str) -> None:
        self._suite = suite
        self._mode, self._seconds = _parse(delay)
        self.output = ""
        """What pytest printed in the run that failed, or else in the last run."""
        self.has_failed = False
        self.runs = 0

    def run(self) -> None:
        setup = Setup(
            judges_xfail=True,
            # The timers that are found must include those of the run that printed the command.
            largest_delay=math.inf if self._seconds else 0,
            test_files=self._suite.real_test_files(),
            shows_output=True,
        )
        with self._suite.pytest(setup) as pytest:
            self._suite.survey(pytest)
            self.output = pytest.output
            if all(first_run.status == "skipped" for first_run in pytest.baseline.values()):
                raise ReactlintError("there is nothing to replay: pytest ran no test")
            batches = [[trial] for trial in self._trials(pytest)]
            pytest.run("Replaying", batches, self._record, lambda _: not self.has_failed)
            self.output = pytest.output

    def _trials(self, pytest: Pytest) -> list[Trial]:
        trials: list[Trial] = []
        for test, first_run in pytest.baseline.items():
            if first_run.status != "skipped" and self._mode == PLAIN:
                trials += [Trial(test)] * _PLAIN_RUNS
            elif first_run.status != "skipped":
                # Run alone, a test starts the worker that it would otherwise find in a pool.
                modes = [WAKE, THREAD] if self._mode == WAKE else [self._mode]
                singles = [
                    single
                    for mode in modes
                    for single in single_delays(test, first_run, mode, self._seconds)
                ]
                trials += [*singles, Trial(test, self._mode, delay=self._seconds)]
        return trials

    def _record(self, _trial: Trial, outcome: Outcome) -> None:
        self.runs += 1
        self.has_failed = not outcome.passed


def _parse(delay: str) -> tuple[str, float]:
    """Return the mode and the seconds of text such as `timer:0.05`."""
    mode, _, number = delay.partition(":")
    try:
        seconds = float(number)
    except ValueError:
        seconds = 0
    if delay == PLAIN or (mode in MODES and 0 < seconds < math.inf):
        return mode, seconds
    raise ReactlintError(
        f"--replay: `{delay}` is neither `{PLAIN}` nor KIND:SECONDS with one of {', '.join(MODES)}"
    )
