"""Rewrite the sleeps that are needed, with RL201's fix, and keep what the tests pass with."""

from collections import Counter
from collections.abc import Mapping

from reactlint.base.files import decode
from reactlint.base.findings import FileResult, Finding
from reactlint.engine.linter import Engine
from reactlint.prove.runner import Pytest, PytestFailed
from reactlint.prove.sleeps.sites import fixed_waits
from reactlint.prove.sleeps.verdicts import Judgement, Verdict
from reactlint.prove.trials import Outcome, Trial
from reactlint.run.fixing import fix_source
from reactlint.syntax.outline import read_module

RULE = "RL201"

_NO_HELPERS = (
    "the tests cannot import {}; install reactlint in their environment, or run "
    "`reactlint vendor FOLDER` and set `wait-helpers`, with the copy on pytest's `pythonpath`"
)


class Rewrites:
    def __init__(self, engine: Engine, pytest: Pytest, originals: Mapping[str, bytes]) -> None:
        self._engine, self._pytest, self._originals = engine, pytest, originals

    def proven(self, judgements: list[Judgement], repeat: int, helpers: str) -> list[Judgement]:
        """Those whose tests pass `repeat` times with all of them rewritten. The rest get a note."""
        kept = []
        for it in judgements:
            if it.verdict is Verdict.NEEDS_THE_WAIT:
                obstacle = self._obstacle(it, helpers)
                it.note = obstacle and f"not rewritten: {obstacle}"
                kept += [] if obstacle else [it]
        passes: Counter[str] = Counter()
        while tests := {test for it in kept for test in it.tests if passes[test] < repeat}:
            failures = self._failures(kept, tests)
            passes.update(tests)
            for culprit, cause in self._culprits(kept, failures):
                culprit.note = f"not rewritten: {cause}"
                kept.remove(culprit)
                for test in culprit.tests:
                    passes[test] = 0
        return kept

    def _obstacle(self, judgement: Judgement, helpers: str) -> str:
        if broken := [it for it in judgement.tests if not self._pytest.baseline[it].passed]:
            return f"{broken[0]} does not pass as it is"
        if not self.sources([judgement])[1]:
            return f"{RULE} has no fix for the code that follows it, or is switched off here"
        return "" if self._pytest.has_wait_helpers else _NO_HELPERS.format(helpers)

    def _culprits(
        self, kept: list[Judgement], failures: dict[str, str]
    ) -> list[tuple[Judgement, str]]:
        """For each failing test, the first rewrite that fails it alone, or else its last."""
        found: list[tuple[Judgement, str]] = []
        for test, message in failures.items():
            *others, last = [it for it in kept if test in it.tests]
            if not any(test in it.tests for it, _ in found):
                culprit = next((it for it in others if self._failures([it], {test})), last)
                found.append((culprit, f"{test} fails with the rewrite: {message}"))
        return found

    def _failures(self, chosen: list[Judgement], tests: set[str]) -> dict[str, str]:
        texts = {path: decode(data)[0] for path, data in self.sources(chosen)[0].items()}
        trials = [Trial(test) for test in self._pytest.tests if test in tests]
        failures = {}

        def record(trial: Trial, outcome: Outcome) -> None:
            if not outcome.passed:
                failures[trial.test] = outcome.message

        try:
            self._pytest.run("Trying the rewrites", [trials], record, sources=texts)
        except PytestFailed as error:
            return dict.fromkeys(tests, error.output.rpartition("\n")[2])
        return failures

    def sources(self, chosen: list[Judgement]) -> tuple[dict[str, bytes], list[Judgement]]:
        """The files as the rewrites leave them, and the sleeps that are gone from them."""
        files: dict[str, bytes] = {}
        done = []
        # From the bottom up, a sleep keeps its place among those of its file as the lines move.
        for it in sorted(chosen, key=lambda it: it.candidate.number, reverse=True):
            path = it.candidate.path
            before = files.get(path, self._originals[path])
            if (after := self._rewritten(it, before)) != before:
                files[path] = after
                done.append(it)
        return files, done

    def _rewritten(self, judgement: Judgement, data: bytes) -> bytes:
        call = judgement.candidate.sleep.call
        path, original = call.module.path, call.module
        place = [it.call for it in fixed_waits(original)].index(call)
        sleeps = fixed_waits(read_module(path, decode(data)[0], original.project))
        if place >= len(sleeps) or sleeps[place].call.shape != call.shape:
            return data
        line = sleeps[place].call.statement.line
        self._engine.needed_sleeps = frozenset([(path, line)])

        def reported(result: FileResult) -> list[Finding]:
            """Only in the first pass: another sleep may come to stand on the line."""
            needed, self._engine.needed_sleeps = self._engine.needed_sleeps, frozenset()
            found = (it for it in result.findings if it.code == RULE)
            return [it for it in found if (path, it.statement_line) in needed]

        return fix_source(self._engine, path, data, reported)[1]
