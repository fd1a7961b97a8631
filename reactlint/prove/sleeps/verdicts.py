"""What the experiments say of each sleep."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from reactlint.prove.probe.sleeps import LATE, REMOVED
from reactlint.prove.sleeps.experiments import Experiments
from reactlint.prove.sleeps.sites import Candidate
from reactlint.prove.trials import Outcome

STOPPED = "the experiments were stopped"


class Verdict(StrEnum):
    """The verdicts, in the order in which to deal with them."""

    FAILS_WHEN_LATE = "fails-when-late"
    NEEDS_THE_WAIT = "needs-the-wait"
    PASSES_WITHOUT = "passes-without"
    NOT_JUDGED = "not-judged"


class Remedy(StrEnum):
    """What to do with a sleep, in the order in which the cures are tried."""

    VIRTUAL_CLOCK = "virtual-clock"
    DELETE = "delete"
    RETRY = "retry"
    KEEP = "keep"


@dataclass(eq=False)
class Judgement:
    candidate: Candidate
    verdict: Verdict
    tests: list[str]
    """The tests that were seen to reach the sleep."""
    seconds: float
    """The time slept here in one run of those tests."""
    witness: str = ""
    """The test that `detail` is about."""
    detail: str = ""
    """The failure, or why there is no verdict."""
    note: str = ""
    failed_without: Outcome | None = None
    """A run of a test that failed without the sleep."""
    passes_when_repeated: bool = False
    """Whether that test passed without the sleep once it had run in the same process."""
    remedy: Remedy = Remedy.KEEP
    refusals: dict[Remedy, str] = field(default_factory=dict)
    """Why each cure that was considered before the remedy does not fit."""
    advice: str = ""
    """What to write by hand, if the sleep is kept."""
    fixed: bool = False

    @property
    def is_a_fault(self) -> bool:
        return self.verdict in (Verdict.FAILS_WHEN_LATE, Verdict.NEEDS_THE_WAIT) and not self.fixed


def judgement_of(candidate: Candidate, experiments: Experiments, if_unreached: str) -> Judgement:
    """Return the verdict on a sleep. `if_unreached` is the reason to give if no test reached it."""
    sleep, baseline = candidate.number, experiments.baseline
    tests = [test for test, usual in baseline.items() if sleep in usual.reached_sleeps]
    waiting = [test for test in tests if sleep not in baseline[test].unfinished_sleeps]
    calls = (call for test in waiting for call in baseline[test].sleep_calls if call.sleep == sleep)
    seconds = round(sum(call.seconds for call in calls), 3)
    for verdict, mode in (Verdict.FAILS_WHEN_LATE, LATE), (Verdict.NEEDS_THE_WAIT, REMOVED):
        if trial := experiments.witness(sleep, mode):
            message = experiments.message_of(trial)
            judgement = Judgement(candidate, verdict, tests, seconds, trial.test, message)
            if mode == REMOVED:
                judgement.failed_without = experiments.outcomes[trial]
                judgement.passes_when_repeated = trial in experiments.confirmation.fresh_only
            return judgement
    if not tests:
        return Judgement(candidate, Verdict.NOT_JUDGED, tests, seconds, "", if_unreached)
    if not waiting:
        reason = "the sleep is cut short, or its clock is virtual"
        return Judgement(candidate, Verdict.NOT_JUDGED, tests, seconds, tests[0], reason)
    if doubt := _doubt(sleep, experiments, waiting):
        return Judgement(candidate, Verdict.NOT_JUDGED, tests, seconds, *doubt)
    note = "; ".join(_caveats(sleep, experiments, waiting))
    return Judgement(candidate, Verdict.PASSES_WITHOUT, tests, seconds, note=note)


def _doubt(sleep: int, experiments: Experiments, tests: list[str]) -> tuple[str, str] | None:
    """Return a test and the reason why it is not shown to pass without the sleep, if any."""
    baseline, confirmation = experiments.baseline, experiments.confirmation
    passing = [test for test in tests if baseline[test].passed]
    if not passing:
        return tests[0], f"{baseline[tests[0]].status} as it is: {baseline[tests[0]].message}"
    for test in passing:
        if failure := confirmation.plain_failures.get(test):
            prefix = "" if failure.status == "absent" else "it also fails as it is, when alone: "
            return test, prefix + failure.message
    failures = [trial for mode in (LATE, REMOVED) for trial in experiments.failures(sleep, mode)]
    if lone := next((trial for trial in failures if len(trial.sites) == 1), None):
        reason = "a failure was not confirmed"
        if lone in confirmation.unsteady:
            reason = f"with the sleep {lone.mode}, it fails only at times"
        return lone.test, f"{reason}: {experiments.message_of(lone)}"
    removals = [
        trial for trial in experiments.outcomes if trial.mode == REMOVED and sleep in trial.sites
    ]
    is_complete = {trial.test for trial in removals} == set(passing)
    if not is_complete or (failures and sleep not in experiments.finished):
        return "", STOPPED
    if not any(sleep in experiments.outcomes[trial].reached_sleeps for trial in removals):
        return passing[0], "it reaches the line only at times"
    return None


def _caveats(sleep: int, experiments: Experiments, tests: list[str]) -> Iterable[str]:
    for mode in (REMOVED, LATE):
        if joint := experiments.joint_failure(sleep, mode):
            yield f"{joint.test} fails if its other sleeps are {mode} too"
    if broken := [test for test in tests if not experiments.baseline[test].passed]:
        yield f"{broken[0]} does not pass as it is, so it was left out"
