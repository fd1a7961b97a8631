"""Find for each sleep the first cure that fits and passes verification."""

from collections.abc import Iterable

from reactlint.prove.sleeps.cures import deletion, retry, virtual_clock
from reactlint.prove.sleeps.cures.context import Context
from reactlint.prove.sleeps.cures.cure import WAIT_FOR_THE_WORK, Cure, Refusal
from reactlint.prove.sleeps.cures.verification import Objection, Timing, Verification
from reactlint.prove.sleeps.verdicts import Judgement, Remedy, Verdict

_PROPOSERS = {
    Remedy.VIRTUAL_CLOCK: virtual_clock.propose,
    Remedy.DELETE: deletion.propose,
    Remedy.RETRY: retry.propose,
}


class CureSearch:
    """Chooses the cures. It has no results until they have all been verified together."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._proposed: dict[int, Cure] = {}
        self.cures: list[Cure] = []
        self.timings: dict[str, Timing] = {}
        """The seconds of each test that a cure affects."""
        self.awaiting_looptime: list[Judgement] = []
        """The sleeps for which looptime would have been tried, had it been installed."""

    def run(self, judgements: Iterable[Judgement]) -> None:
        judged = [each for each in judgements if each.verdict is not Verdict.NOT_JUDGED]
        for judgement in judged:
            self._propose(judgement, list(_PROPOSERS))
        timings: dict[str, Timing] = {}
        unverified = self._affected_tests()
        while unverified:
            verification = Verification(self._context, list(self._proposed.values()))
            verification.run(unverified)
            objections = []
            for test in sorted(unverified):
                if objection := verification.objection_to(test):
                    objections.append(objection)
                else:
                    timings[test] = verification.timing_of(test)
            # A test is tried again whenever one of its cures has gone or come.
            changed = {test for objection in objections for test in self._replace(objection)}
            unverified = changed & self._affected_tests()
        self.cures = list(self._proposed.values())
        self.timings = {test: timings[test] for test in self._affected_tests()}
        for cure in self.cures:
            cure.judgement.remedy, cure.judgement.advice = cure.remedy, ""
        for judgement in judged:
            if judgement.remedy is Remedy.KEEP:
                judgement.advice = judgement.advice or WAIT_FOR_THE_WORK

    def _affected_tests(self) -> set[str]:
        return {test for cure in self._proposed.values() for test in cure.tests}

    def _propose(self, judgement: Judgement, remedies: list[Remedy]) -> Cure | None:
        """Return the first of these cures that fits, and note why those before it do not."""
        for remedy in remedies:
            try:
                cure = _PROPOSERS[remedy](judgement, self._context)
            except Refusal as refusal:
                self._note(judgement, remedy, refusal)
            else:
                self._proposed[judgement.candidate.number] = cure
                return cure
        return None

    def _replace(self, objection: Objection) -> set[str]:
        """Move on from the cures that are to blame, and return the tests that this affects."""
        tests: set[str] = set()
        for cure in objection.cures:
            judgement, remedies = cure.judgement, list(_PROPOSERS)
            if self._proposed.get(judgement.candidate.number) is not cure:
                continue  # Another test has objected to it already.
            del self._proposed[judgement.candidate.number]
            self._note(judgement, cure.remedy, objection.refusal)
            if cure.remedy is Remedy.DELETE:
                judgement.failed_without = objection.failure
            successor = self._propose(judgement, remedies[remedies.index(cure.remedy) + 1 :])
            tests.update(cure.tests, successor.tests if successor else ())
        return tests

    def _note(self, judgement: Judgement, remedy: Remedy, refusal: Refusal) -> None:
        if str(refusal):
            judgement.refusals[remedy] = str(refusal)
        if isinstance(refusal, virtual_clock.LooptimeMissing):
            self.awaiting_looptime.append(judgement)
        if judgement not in self.awaiting_looptime or not judgement.advice:
            judgement.advice = refusal.advice or judgement.advice
