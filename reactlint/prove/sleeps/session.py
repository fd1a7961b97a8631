"""One run of `prove` on sleeps: survey the tests, experiment, and cure."""

import os
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from reactlint.authoring.wait_helpers import depends_on
from reactlint.base.errors import ReactlintError
from reactlint.base.files import UnreadableSource, decode, is_within
from reactlint.base.findings import shown_path
from reactlint.prove.routes import names_that_reach
from reactlint.prove.runner import Pytest, Setup
from reactlint.prove.sleeps.cures.context import Context
from reactlint.prove.sleeps.cures.cure import Cure
from reactlint.prove.sleeps.cures.search import CureSearch
from reactlint.prove.sleeps.cures.sources import CuredSources
from reactlint.prove.sleeps.cures.verification import Timing
from reactlint.prove.sleeps.experiments import Experiments
from reactlint.prove.sleeps.sites import Candidate, candidates_in, instrumented
from reactlint.prove.sleeps.verdicts import STOPPED, Judgement, Verdict, judgement_of
from reactlint.prove.suite import Suite, path_of
from reactlint.reports.text import counted
from reactlint.run.fixing import try_to_write, unified_diff
from reactlint.syntax.tree import Module

_LARGEST_DELAY = 0.3
# A batch is worth starting pytest for, and its verdicts survive Ctrl-C.
_BATCH_SECONDS, _BATCH_START_UPS = 30, 20


class SleepSession:
    """Judges and cures the sleeps, and keeps its verdicts even if the run is interrupted."""

    def __init__(self, suite: Suite, fix: bool, diff: bool) -> None:
        self._suite, self._fixes, self._shows_diff = suite, fix, diff
        self.judgements: list[Judgement] = []
        self.errors: list[str] = []
        self.timings: dict[str, Timing] = {}
        """The seconds of each test that has a cure, before and after."""
        self.diff = b""

    def run(self) -> None:
        suite = self._suite
        modules = suite.modules(suite.files)
        candidates = candidates_in(modules)
        suite.notes += (_describe_damage(module) for module in modules if module.damage)
        if not candidates or suite.changed_tests == {}:
            return
        helpers = suite.layout.settings.wait_helpers or "reactlint.testing"
        setup = Setup(
            _instrumented_sources(candidates),
            helpers,
            largest_delay=_LARGEST_DELAY,
            test_files=suite.real_test_files(),
            project_folder=os.path.realpath(suite.layout.workspace),
        )
        with suite.pytest(setup) as pytest:
            self._experiment(pytest, candidates)
            search = CureSearch(Context(suite, pytest, candidates))
            try:
                search.run(self.judgements)
            except (KeyboardInterrupt, ReactlintError):
                suite.notes.append("the cures were not all verified, so every remedy is `keep`")
                raise
        self.timings = search.timings
        suite.notes += _notes_on_looptime(search)
        suite.notes += _notes_on_requirements(search.cures)
        if self._fixes or self._shows_diff:
            self._apply(search.cures)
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

    def _apply(self, cures: list[Cure]) -> None:
        """Write the cured files, or add them to the diff."""
        originals, unwritten = self._suite.originals, set()
        for path, text in sorted(CuredSources(self._suite, cures).texts.items()):
            after = text.encode(decode(originals[path])[1])
            if self._shows_diff:
                self.diff += unified_diff(path, originals[path], after)
                continue
            try:
                cause = try_to_write(path, originals[path], after)
            except UnreadableSource as error:
                cause = str(error)
            if cause:
                self.errors.append(f"{shown_path(path)}: not fixed, as {cause}")
                unwritten.add(path)
        for cure in [] if self._shows_diff else cures:
            cure.judgement.fixed = all(module.path not in unwritten for module in cure.edits)


def _instrumented_sources(candidates: list[Candidate]) -> dict[str, str]:
    by_module = defaultdict(list)
    for candidate in candidates:
        by_module[candidate.sleep.call.module].append(candidate)
    return {module.path: instrumented(module, own) for module, own in by_module.items()}


def _notes_on_looptime(search: CureSearch) -> Iterator[str]:
    if waiting := search.awaiting_looptime:
        tests = {test for judgement in waiting for test in judgement.tests}
        seconds = sum(judgement.seconds for judgement in waiting)
        yield (
            f"looptime is not installed; its virtual clock could save the {seconds:.3g} s of "
            f"sleep in {counted(len(tests), 'test')}"
        )


def _notes_on_requirements(cures: list[Cure]) -> Iterator[str]:
    """Yield a note for each package that the cures need, and that CI would not install."""
    missing = {
        cure.requirement
        for cure in cures
        for module in cure.edits
        if cure.requirement and not depends_on(module.project, module.folder, cure.requirement)
    }
    for package in sorted(missing):
        yield f"the cures need {package}; add it to the project's test dependencies"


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
