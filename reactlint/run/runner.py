"""One run: find the files, lint them, apply the baseline, fix, and gather a report."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from reactlint.base.errors import ReactlintError
from reactlint.base.findings import FileResult, Finding, Report, shown_path
from reactlint.base.inputs import KnownAnswers
from reactlint.config.layout import Layouts
from reactlint.config.settings import Options
from reactlint.run.baseline import Baselines
from reactlint.run.cache import Cache
from reactlint.run.discovery import Discovery
from reactlint.run.notes import environment_notes, limit_notes, notes_of

if TYPE_CHECKING:
    from reactlint.engine.linter import Engine

Progress = Callable[[int, int], None]

_BYTES_WORTH_A_WORKER = 120_000
_DEFAULTS = Options()


def lint_paths(
    paths: Iterable[str | os.PathLike[str]] = (".",),
    options: Options = _DEFAULTS,
    progress: Progress | None = None,
) -> Report:
    """Lint files, and the test code in folders. `progress` gets the files done and their total."""
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    return Run(options).lint_paths([os.fspath(path) for path in given], progress)


def lint_source(
    source: str | bytes,
    path: str | os.PathLike[str] = "test_source.py",
    options: Options = _DEFAULTS,
) -> Report:
    """Lint source as if it were the file at `path`, which is neither read nor written."""
    return Run(options).lint_source(source, os.path.abspath(path))[0]


class Run:
    def __init__(self, options: Options, known_answers: KnownAnswers | None = None) -> None:
        self.options = options
        self._known_answers = {} if known_answers is None else known_answers
        self.layouts = Layouts(options)
        self._baselines = Baselines(options, self.layouts)
        self._notes: list[str] = []
        self.discovery = Discovery(self.layouts, self._notes)

    @cached_property
    def engine(self) -> Engine:
        """Return the engine. It is imported late, because a fully cached run needs no libcst."""
        from reactlint.engine.linter import Engine

        return Engine(self.options, self.layouts, self._known_answers)

    def lint_paths(self, given: list[str], progress: Progress | None = None) -> Report:
        options = self.options
        paths = self.discovery.find(given, options.force_exclude)
        for path in paths:
            self._baselines.of(path)  # A damaged one stops the run before any work.
        done = {}
        for result in self._lint(paths):
            done[result.path] = result
            if progress:
                progress(len(done), len(paths))
        results = [done[path] for path in paths]
        inherited, fixed, diff = self._inherited(results), 0, b""
        if options.fix or options.diff:
            outcomes = [self._fix_file(result, inherited) for result in results]
            results = [result for result, _, _ in outcomes]
            fixed = sum(count for _, count, _ in outcomes)
            diff = b"".join(text for _, _, text in outcomes)
            if fixed and not options.diff:
                inherited = self._inherited(results)
        baselined_fixes = self._baselined_fixes(results)
        stale = self._baselines.reconcile(
            results,
            [os.path.abspath(path) for path in given],
            self.discovery.searched_folders,
            self._without_environment(results),
        )
        has_pruned = stale and (options.write_baseline or options.prune_baseline)
        if not (paths or options.force_exclude or has_pruned):
            advice = "name a file to lint it as a test, or list it under `include`"
            problem = f"no test files in {', '.join(given) or 'an empty list of paths'}: {advice}"
            raise ReactlintError("; ".join([problem, *dict.fromkeys(self._notes)]))
        report = self._report(results, inherited)
        return report._replace(fixed=fixed, diff=diff, stale=stale, baselined_fixes=baselined_fixes)

    def lint_source(self, source: str | bytes, path: str) -> tuple[Report, bytes]:
        """Return the report for a source, and the source as the fixes leave it."""
        if isinstance(source, str):
            return self._report([self.engine.lint_text(path, source)]), b""
        if not (self.options.fix or self.options.diff):
            return self._report([self.engine.lint_bytes(path, source)]), source
        from reactlint.run.fixing import fix_source, unified_diff

        result, data, count = fix_source(self.engine, path, source, self._wanted)
        if self.options.diff:
            result = self.engine.lint_bytes(path, source)._replace(errors=result.errors)
        diff, baselined_fixes = unified_diff(path, source, data), self._baselined_fixes([result])
        return self._report([result])._replace(
            fixed=count, diff=diff, baselined_fixes=baselined_fixes
        ), data

    def skip_source(self) -> Report:
        """Return the report of a run that lints nothing."""
        return self._report([])

    def explain(self, finding: Finding) -> str:
        catalogue = self.engine.catalogue(self.layouts.of(finding.path).settings)
        return catalogue.rules[finding.code].explanation

    def _lint(self, paths: list[str]) -> Iterator[FileResult]:
        """Yield each file's result, from the cache where possible, in any order."""
        cache = Cache(self.options)
        sizes = {}
        for path in paths:
            if self.options.cache and (known := cache.load(self.layouts.of(path), path)):
                yield known
            else:
                sizes[path] = 0
                with suppress(OSError):
                    sizes[path] = os.path.getsize(path)
        if sizes or self.options.changed_since:
            self._known_answers.update(cache.known_answers())
        for path in {self.layouts.of(path): path for path in sizes}.values():
            self.engine.rules_for(path)  # Mistakes in settings surface here, not in a worker.
        # A project's files stay together to share what is read; the largest go first.
        queue = sorted(sizes, key=lambda path: (self.layouts.of(path).root, -sizes[path]))
        worthwhile = min(_processors(), sum(sizes.values()) // _BYTES_WORTH_A_WORKER)
        jobs = min(self.options.jobs or worthwhile, len(queue))
        if jobs > 1:
            from reactlint.run.workers import lint_in_workers

            fresh = lint_in_workers(queue, self.engine, jobs)
        else:
            fresh = (cache.lint(self.engine, path) for path in queue)
        try:
            for result in fresh:
                yield cache.keep(self.layouts.of(result.path), result)
        finally:
            cache.save()

    def _without_environment(self, results: list[FileResult]) -> dict[str, FileResult]:
        """Return the results without installed packages, so a baseline can mark what needs them."""
        paths = [
            result.path for result in results if self.options.write_baseline and result.findings
        ]
        bare = Run(self.options._replace(environment=False, cache=False), self._known_answers)
        found = bare._lint([path for path in paths if self.layouts.of(path).environment.prefix])
        return {result.path: result for result in found}

    def _inherited(self, results: list[FileResult]) -> Collection[Finding]:
        """Return the findings that `--changed-since` hides."""
        if self.options.changed_since is None or not results:
            return ()
        from reactlint.run.gate import Gate

        def lint(paths: list[str], options: Options) -> Report:
            return Run(options, self._known_answers).lint_paths(paths)

        gate = Gate(self.options.changed_since, self.options, lint, self._notes)
        gate.verify(results[0].path)
        wanted = [result._replace(findings=tuple(self._wanted(result))) for result in results]
        return gate.inherited(wanted)

    def _wanted(self, result: FileResult) -> list[Finding]:
        """Return the findings that neither the baseline nor `--errors-only` hides."""
        return list(filter(self._is_severe_enough, self._baselines.unknown(result)))

    def _is_severe_enough(self, finding: Finding) -> bool:
        return finding.severity == "error" or not self.options.errors_only

    def _fix_file(
        self, result: FileResult, inherited: Collection[Finding]
    ) -> tuple[FileResult, int, bytes]:
        shown = [finding for finding in self._wanted(result) if finding not in inherited]
        if not any(finding.is_fixable(self.options.unsafe_fixes) for finding in shown):
            return result, 0, b""
        from reactlint.run.fixing import fix_file

        functions = {finding.function for finding in shown}

        def reported(current: FileResult) -> list[Finding]:
            return [finding for finding in self._wanted(current) if finding.function in functions]

        after, count, diff = fix_file(self.engine, result.path, reported)
        if self.options.diff:
            return result._replace(errors=after.errors), count, diff
        return after._replace(dependencies=result.dependencies), count, diff

    def _baselined_fixes(self, results: list[FileResult]) -> int:
        """Return the number of fixes that were not applied because the baseline holds them."""
        options = self.options
        if not (options.fix or options.diff):
            return 0
        return sum(
            finding.is_fixable(options.unsafe_fixes) and self._is_severe_enough(finding)
            for result in results
            for finding in set(result.findings).difference(self._baselines.unknown(result))
        )

    def _report(self, results: list[FileResult], inherited: Collection[Finding] = ()) -> Report:
        unknown = [finding for result in results for finding in self._baselines.unknown(result)]
        severe = list(filter(self._is_severe_enough, unknown))
        shown = [finding for finding in severe if finding not in inherited]
        environments = [self.layouts.of(result.path).environment for result in results]
        notes = [
            *self._notes,
            *environment_notes(environments),
            *notes_of(results),
            *limit_notes(results, self.options.show_limits, has_findings=bool(shown)),
        ]
        return Report(
            files=[result.path for result in results],
            findings=shown,
            errors=[
                f"{shown_path(result.path)}: {error}"
                for result in results
                for error in result.errors
            ],
            baselined=sum(len(result.findings) for result in results) - len(unknown),
            skipped=len(severe) - len(shown),
            hidden_warnings=len(unknown) - len(severe),
            notes=tuple(dict.fromkeys(notes)),
            environments=tuple(sorted({found.prefix for found in environments if found.prefix})),
        )


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
