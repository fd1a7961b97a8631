"""What the experiments say of each sleep."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from reactlint.prove.experiments import Experiments
from reactlint.prove.probe.sleeps import LATE, ZERO
from reactlint.prove.sites import Candidate

STOPPED = "the experiments were stopped"


class Verdict(StrEnum):
    """In the order in which to deal with them."""

    FAILS_WHEN_LATE = "fails-when-late"
    NEEDS_THE_WAIT = "needs-the-wait"
    PASSES_WITHOUT = "passes-without"
    NOT_JUDGED = "not-judged"


@dataclass
class Judgement:
    candidate: Candidate
    verdict: Verdict
    tests: list[str]
    """Those that were seen to reach it."""
    seconds: float
    """Slept here in one run of them."""
    witness: str = ""
    """The test that `detail` is about."""
    detail: str = ""
    """The failure, or why there is no verdict."""
    note: str = ""
    fixed: bool = False

    @property
    def is_a_fault(self) -> bool:
        return self.verdict in (Verdict.FAILS_WHEN_LATE, Verdict.NEEDS_THE_WAIT) and not self.fixed


def judgement_of(candidate: Candidate, found: Experiments, if_unreached: str) -> Judgement:
    sleep, baseline = candidate.number, found.baseline
    tests = [test for test, usual in baseline.items() if sleep in usual.reached]
    real = [test for test in tests if sleep not in baseline[test].unreal]
    usable = [test for test in real if baseline[test].passed]
    seconds = sum(nap.seconds for it in real for nap in baseline[it].naps if nap.sleep == sleep)

    def result(verdict: Verdict, witness: str, detail: str, note: str = "") -> Judgement:
        return Judgement(candidate, verdict, tests, round(seconds, 3), witness, detail, note)

    for verdict, mode in (Verdict.FAILS_WHEN_LATE, LATE), (Verdict.NEEDS_THE_WAIT, ZERO):
        if trial := found.witness(sleep, mode):
            return result(verdict, trial.test, found.outcomes[trial].message)
    if not tests:
        return result(Verdict.NOT_JUDGED, "", if_unreached)
    if not real:
        return result(
            Verdict.NOT_JUDGED, tests[0], "the sleep is cut short, or its clock is virtual"
        )
    if not usable:
        usual = baseline[real[0]]
        return result(Verdict.NOT_JUDGED, real[0], f"{usual.status} as it is: {usual.message}")
    if flaky := next((test for test in usable if test in found.flaky), None):
        return result(Verdict.NOT_JUDGED, flaky, found.flaky[flaky])
    failures = [it for mode in (LATE, ZERO) for it in found.failures(sleep, mode)]
    if lone := next((it for it in failures if len(it.sleeps) == 1), None):
        cause = found.outcomes[lone].message
        how = "cut" if lone.mode == ZERO else "late"
        doubt = f"with the sleep {how}, it fails only at times"
        doubt = doubt if lone in found.unsteady else "a failure was not confirmed"
        return result(Verdict.NOT_JUDGED, lone.test, f"{doubt}: {cause}")
    cuts = [it for it in found.outcomes if it.mode == ZERO and sleep in it.sleeps]
    if {it.test for it in cuts} != set(usable) or (failures and sleep not in found.finished):
        return result(Verdict.NOT_JUDGED, "", STOPPED)
    if not any(sleep in found.outcomes[it].reached for it in cuts):
        return result(Verdict.NOT_JUDGED, usable[0], "it reaches the line only at times")
    return result(Verdict.PASSES_WITHOUT, "", "", "; ".join(_caveats(sleep, found, real)))


def _caveats(sleep: int, found: Experiments, tests: list[str]) -> Iterable[str]:
    for mode, how in (ZERO, "cut"), (LATE, "late"):
        if joint := found.joint_failure(sleep, mode):
            yield f"{joint.test} fails if its other sleeps are {how} too"
    if broken := [test for test in tests if not found.baseline[test].passed]:
        yield f"{broken[0]} does not pass as it is, so it was left out"
