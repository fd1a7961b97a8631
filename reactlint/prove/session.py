"""One use of `prove`: survey each suite, experiment, and rewrite."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from reactlint.base.files import UnreadableSource
from reactlint.base.findings import shown_path
from reactlint.config.layout import Layouts
from reactlint.config.settings import Options
from reactlint.engine.linter import Engine, room_to_recurse
from reactlint.prove.experiments import Experiments
from reactlint.prove.progress import Progress
from reactlint.prove.rewrites import RULE, Rewrites
from reactlint.prove.runner import Command, Pytest, PytestFailed
from reactlint.prove.sites import Candidate
from reactlint.prove.suites import Suite, interpreter_of, suites_in
from reactlint.prove.verdicts import STOPPED, Judgement, judgement_of
from reactlint.reports.text import counted
from reactlint.run.fixing import try_to_write, unified_diff

# A batch is worth starting pytest for, and its verdicts survive Ctrl-C.
_BATCH_SECONDS, _BATCH_START_UPS = 30, 20


class Request(NamedTuple):
    fix: bool
    diff: bool
    repeat: int
    timeout: float | None
    python: str | None
    pytest_arguments: tuple[str, ...]


class Session:
    """Its results stand as far as it got, if it is interrupted or fails."""

    def __init__(self, request: Request) -> None:
        self._request, self._progress = request, Progress()
        self._options = Options(select=(RULE,), unsafe_fixes=True, cache=False)
        self._layouts = Layouts(self._options)
        self.judgements: list[Judgement] = []
        self.notes: list[str] = []
        self.errors: list[str] = []
        self.diff = b""

    def run(self, paths: list[str]) -> None:
        with room_to_recurse():
            for suite in suites_in(paths, self._layouts, self.notes):
                with tempfile.TemporaryDirectory(prefix="reactlint-") as scratch:
                    self._prove(suite, Path(scratch))

    def _prove(self, suite: Suite, scratch: Path) -> None:
        request, helpers = self._request, suite.layout.settings.wait_helpers or "reactlint.testing"
        python = interpreter_of(suite.layout, request.python)
        command = Command(python, suite.folder, request.pytest_arguments, request.timeout, helpers)
        pytest = Pytest(command, scratch)
        found = Experiments(pytest, suite.sources, request.repeat, self._progress)
        try:
            if suite.names:
                self._survey(suite, pytest, python)
            for batch in _batches(suite.candidates, pytest):
                found.judge(batch)
        finally:
            judgements = [
                judgement_of(it, found, _why_unreached(it, pytest, suite))
                for it in suite.candidates
            ]
            self.judgements += judgements
        if request.fix or request.diff:
            engine = Engine(self._options, self._layouts)
            rewrites = Rewrites(engine, pytest, suite.originals, self._progress)
            self._keep(
                suite, *rewrites.sources(rewrites.proven(judgements, request.repeat, helpers))
            )

    def _survey(self, suite: Suite, pytest: Pytest, python: str) -> None:
        steps = pytest.survey(suite.sources, suite.names, suite.named)
        next(steps)
        broken = [it for it in pytest.uncollected if it["outcome"] == "failed"]
        problems = [f"pytest cannot collect {it['node']}: {it['message']}" for it in broken]
        if problems and not pytest.files:
            steps.close()
            raise PytestFailed(f"{problems[0]} (under {python})")
        self.notes += problems
        sleeps, tests = counted(len(suite.candidates), "sleep"), counted(len(pytest.files), "test")
        self._progress.say(f"{tests} may reach {sleeps}; running them with {shown_path(python)}")
        stage = self._progress.stage("As they are", len(pytest.files), "test")
        with closing(steps), stage as advance:
            for _ in steps:
                advance()

    def _keep(self, suite: Suite, files: dict[str, bytes], done: list[Judgement]) -> None:
        for it in done if self._request.diff else ():
            it.note = "the diff rewrites it"
        for path, after in sorted(files.items()):
            if self._request.diff:
                self.diff += unified_diff(path, suite.originals[path], after)
                continue
            try:
                cause = try_to_write(path, suite.originals[path], after)
            except UnreadableSource as error:
                cause = str(error)
            if cause:
                self.errors.append(f"{shown_path(path)}: not fixed, as {cause}")
            for it in done:
                it.fixed |= it.candidate.path == path and not cause


def _batches(candidates: list[Candidate], pytest: Pytest) -> Iterator[set[int]]:
    """Of whole files."""
    batch: set[int] = set()
    enough = max(_BATCH_SECONDS, _BATCH_START_UPS * pytest.start_up)
    for _, in_file in groupby(candidates, key=lambda it: it.path):
        batch.update(it.number for it in in_file)
        if sum(it.seconds for it in pytest.baseline.values() if it.reached & batch) > enough:
            yield batch
            batch = set()
    yield batch


def _why_unreached(candidate: Candidate, pytest: Pytest, suite: Suite) -> str:
    """What became of the test, or else the file, that the sleep stands in."""
    file = shown_path(candidate.path, suite.folder)
    for it in pytest.uncollected:
        if it["node"] == file:
            return f"its file is not collected: {it['message']}"
    if len(pytest.baseline) < len(pytest.files) or (suite.names and not pytest.start_up):
        return STOPPED
    names = {scope.name for scope in candidate.sleep.call.scope.outward() if scope.is_function}
    for test, usual in pytest.baseline.items():
        name = test.rpartition("::")[2].partition("[")[0]
        if test.startswith(f"{file}::") and name in names and not usual.passed:
            return f"{test} {usual.status} as it is: {usual.message}"
    return "no test that ran reached the line"
