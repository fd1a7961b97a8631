"""One run of `prove` on sleeps: survey the tests, experiment, and rewrite."""

import os
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from reactlint.base.errors import ReactlintError
from reactlint.base.files import UnreadableSource, is_within
from reactlint.base.findings import shown_path
from reactlint.config.settings import Options
from reactlint.engine.linter import Engine
from reactlint.prove.routes import names_that_reach
from reactlint.prove.runner import Pytest, Setup
from reactlint.prove.sleeps.experiments import Experiments
from reactlint.prove.sleeps.rewrites import RULE, Rewrites
from reactlint.prove.sleeps.sites import Candidate, candidates_in, instrumented
from reactlint.prove.sleeps.verdicts import STOPPED, Judgement, Verdict, judgement_of
from reactlint.prove.suite import Suite, path_of
from reactlint.run.fixing import try_to_write, unified_diff
from reactlint.syntax.tree import Module

OPTIONS = Options(select=(RULE,), unsafe_fixes=True, cache=False)

# A batch is worth starting pytest for, and its verdicts survive Ctrl-C.
_BATCH_SECONDS, _BATCH_START_UPS = 30, 20


class SleepSession:
    """If the run is interrupted or fails, its results stand as far as it got."""

    def __init__(self, suite: Suite, fix: bool, diff: bool) -> None:
        self._suite, self._fixes, self._shows_diff = suite, fix, diff
        self.judgements: list[Judgement] = []
        self.errors: list[str] = []
        self.diff = b""

    def run(self) -> None:
        suite = self._suite
        modules = suite.modules(suite.files)
        candidates = candidates_in(modules)
        suite.notes += (_describe_damage(module) for module in modules if module.damage)
        if not candidates or suite.changed_tests == {}:
            return
        helpers = suite.layout.settings.wait_helpers or "reactlint.testing"
        with suite.pytest(Setup(_instrumented_sources(candidates), helpers)) as pytest:
            self._experiment(pytest, candidates)
            if self._fixes or self._shows_diff:
                rewrites = Rewrites(Engine(OPTIONS, suite.layouts), pytest, suite.originals)
                proven = rewrites.proven(self.judgements, suite.request.repeat, helpers)
                self._keep(*rewrites.sources(proven))
        self._require_a_verdict()

    def _experiment(self, pytest: Pytest, candidates: list[Candidate]) -> None:
        suite = self._suite
        experiments = Experiments(pytest, suite.request.repeat)
        statements = (candidate.sleep.call.statement for candidate in candidates)
        names = names_that_reach(statements, suite.modules(suite.surrounding_files()))
        try:
            suite.survey(pytest, names)
            for batch in _batches(candidates, pytest):
                experiments.judge(batch)
        finally:
            judgements = (
                judgement_of(candidate, experiments, _why_unreached(candidate, pytest))
                for candidate in candidates
            )
            self.judgements = [
                judgement
                for judgement in judgements
                if judgement.tests or self._was_asked_for(judgement.candidate, pytest)
            ]

    def _was_asked_for(self, candidate: Candidate, pytest: Pytest) -> bool:
        """Return False for a sleep outside `testpaths`, or outside the tests that were chosen."""
        targets, changed = self._suite.request.targets, self._suite.changed_tests
        if changed is not None:
            return any(scope in changed.values() for scope in candidate.sleep.call.scope.outward())
        if not targets:
            roots = [os.path.normpath(path_of(root)) for root in pytest.roots]
            return not roots or any(is_within(candidate.path, root) for root in roots)
        scopes = candidate.sleep.call.scope.dotted_name.split(".")
        for target in targets:
            path, *names = target.partition("[")[0].split("::") if "::" in target else [target]
            if is_within(candidate.path, os.path.abspath(path)) and scopes[: len(names)] == names:
                return True
        return False

    def _require_a_verdict(self) -> None:
        verdicts = {judgement.verdict for judgement in self.judgements}
        if verdicts == {Verdict.NOT_JUDGED}:
            first = self.judgements[0]
            cause = ": ".join(filter(None, [first.witness, first.detail.partition("\n")[0]]))
            raise ReactlintError(f"no sleep could be judged: {cause}")

    def _keep(self, files: dict[str, bytes], rewritten: list[Judgement]) -> None:
        """Write the rewritten files, or add them to the diff."""
        originals = self._suite.originals
        for judgement in rewritten if self._shows_diff else ():
            judgement.note = "the diff rewrites it"
        for path, after in sorted(files.items()):
            if self._shows_diff:
                self.diff += unified_diff(path, originals[path], after)
                continue
            try:
                cause = try_to_write(path, originals[path], after)
            except UnreadableSource as error:
                cause = str(error)
            if cause:
                self.errors.append(f"{shown_path(path)}: not fixed, as {cause}")
            for judgement in rewritten:
                judgement.fixed |= judgement.candidate.path == path and not cause


def _instrumented_sources(candidates: list[Candidate]) -> dict[str, str]:
    by_module = defaultdict(list)
    for candidate in candidates:
        by_module[candidate.sleep.call.module].append(candidate)
    return {module.path: instrumented(module, own) for module, own in by_module.items()}


def _describe_damage(module: Module) -> str:
    statement, problem = next(iter(module.damage.items()))
    return f"{shown_path(module.path)}:{statement.line}: {problem}; a sleep there is not judged"


def _batches(candidates: list[Candidate], pytest: Pytest) -> Iterator[set[int]]:
    """Yield the sleeps of whole files, in sets whose tests take long enough."""
    batch: set[int] = set()
    enough = max(_BATCH_SECONDS, _BATCH_START_UPS * pytest.start_up)
    for _, in_file in groupby(candidates, key=lambda candidate: candidate.path):
        batch.update(candidate.number for candidate in in_file)
        outcomes = (usual for usual in pytest.baseline.values() if usual.reached_sleeps & batch)
        if sum(usual.seconds for usual in outcomes) > enough:
            yield batch
            batch = set()
    yield batch


def _why_unreached(candidate: Candidate, pytest: Pytest) -> str:
    """Return what became of the test, or else the file, that the sleep stands in."""
    for event in pytest.uncollected:
        if event["file"] == candidate.path:
            return f"its file is not collected: {event['message']}"
    if not pytest.start_up or len(pytest.baseline) < len(pytest.tests):
        return STOPPED
    functions = {scope.name for scope in candidate.sleep.call.scope.outward() if scope.is_function}
    for test, usual in pytest.baseline.items():
        name = test.partition("[")[0].rpartition("::")[2]
        if pytest.tests[test]["file"] == candidate.path and name in functions and not usual.passed:
            return f"{test} {usual.status} as it is: {usual.message}"
    if not pytest.tests:
        return "pytest selects no test that could reach the line"
    if not any(usual.passed for usual in pytest.baseline.values()):
        test, usual = next(iter(pytest.baseline.items()))
        return f"no test reached the line; {test} {usual.status} as it is: {usual.message}"
    return "no test that ran reached the line"
