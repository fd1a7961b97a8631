"""One run: find the files, lint them, apply the baseline, fix, and gather a report."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from reactlint.base.errors import ReactlintError
from reactlint.base.findings import UNREADABLE, FileResult, Finding, Report, shown_path
from reactlint.config.layout import Layouts
from reactlint.config.settings import Options
from reactlint.run.baseline import Baselines
from reactlint.run.cache import Cache
from reactlint.run.discovery import find_files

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
    def __init__(self, options: Options) -> None:
        self.options = options
        self.layouts = Layouts(options)
        self._baselines = Baselines(options, self.layouts)
        self._changes = None
        if options.changed_since is not None:
            from reactlint.run.changes import Changes

            self._changes = Changes(options.changed_since)

    @cached_property
    def engine(self) -> Engine:
        """Importing it loads libcst, which a fully cached run never needs."""
        from reactlint.engine.linter import Engine

        return Engine(self.options, self.layouts)

    def lint_paths(self, given: list[str], progress: Progress | None = None) -> Report:
        options = self.options
        paths = find_files(given, self.layouts, options.force_exclude)
        if not paths and not options.force_exclude:
            raise ReactlintError(
                f"no test files in {', '.join(given)}: name a file to lint it as a test, "
                "or list it under `include`"
            )
        for path in paths:
            self._baselines.of(path)  # A damaged one stops the run before any work.
        results = {}
        for result in self._lint(paths):
            results[result.path] = result
            if progress:
                progress(len(results), len(paths))
        ordered, fixed, diff = [results[path] for path in paths], 0, b""
        if options.fix or options.diff:
            outcomes = [self._fix_file(result) for result in ordered]
            ordered = [result for result, _, _ in outcomes]
            fixed = sum(count for _, count, _ in outcomes)
            diff = b"".join(text for _, _, text in outcomes)
        stale = self._baselines.reconcile(ordered, [os.path.abspath(path) for path in given])
        return self._report(ordered)._replace(fixed=fixed, diff=diff, stale=stale)

    def lint_source(self, source: str | bytes, path: str) -> tuple[Report, bytes]:
        """With the source as the fixes leave it."""
        if isinstance(source, str):
            return self._report([self.engine.lint_text(path, source)]), b""
        if not (self.options.fix or self.options.diff):
            return self._report([self.engine.lint_bytes(path, source)]), source
        from reactlint.run.fixing import fix_source, unified_diff

        result, data, count = fix_source(self.engine, path, source, self._baselines.unknown)
        if self.options.diff:
            result = self.engine.lint_bytes(path, source)
        diff = unified_diff(path, source, data)
        return self._report([result])._replace(fixed=count, diff=diff), data

    def explain(self, finding: Finding) -> str:
        catalogue = self.engine.catalogue(self.layouts.of(finding.path).settings)
        return catalogue.rules[finding.code].explanation

    def _lint(self, paths: list[str]) -> Iterator[FileResult]:
        cache = Cache(self.options)
        sizes = {}
        for path in paths:
            if self.options.cache and (known := cache.load(self.layouts.of(path), path)):
                yield known
            else:
                sizes[path] = 0
                with suppress(OSError):
                    sizes[path] = os.path.getsize(path)
        for path in {self.layouts.of(path): path for path in sizes}.values():
            self.engine.rules_for(path)  # Mistakes in settings surface here, not in a worker.
        # A project's files stay together to share what is read; the largest go first.
        queue = sorted(sizes, key=lambda path: (self.layouts.of(path).root, -sizes[path]))
        worthwhile = min(_processors(), sum(sizes.values()) // _BYTES_WORTH_A_WORKER)
        jobs = min(self.options.jobs or worthwhile, len(queue))
        if jobs > 1:
            from reactlint.run.workers import lint_in_workers

            yield from lint_in_workers(queue, self.options, jobs)
        else:
            yield from (cache.lint(self.engine, path) for path in queue)

    def _fix_file(self, result: FileResult) -> tuple[FileResult, int, bytes]:
        from reactlint.run.fixing import fix_file, is_applicable

        shown = self._changed(self._baselines.unknown(result))
        if not any(is_applicable(finding, self.options) for finding in shown):
            return result, 0, b""
        functions = {finding.function for finding in shown}

        def reported(current: FileResult) -> list[Finding]:
            return [it for it in self._baselines.unknown(current) if it.function in functions]

        after, count, diff = fix_file(self.engine, result.path, reported)
        return result if self.options.diff else after, count, diff

    def _changed(self, findings: list[Finding]) -> list[Finding]:
        changes = self._changes
        return [it for it in findings if not changes or it.code == UNREADABLE or changes.touch(it)]

    def _report(self, results: list[FileResult]) -> Report:
        if self._changes:
            self._changes.verify([result.path for result in results])
        unknown = [finding for result in results for finding in self._baselines.unknown(result)]
        shown = self._changed(unknown)
        return Report(
            files=[result.path for result in results],
            findings=shown,
            errors=[f"{shown_path(it.path)}: {error}" for it in results for error in it.errors],
            baselined=sum(len(result.findings) for result in results) - len(unknown),
            skipped=len(unknown) - len(shown),
        )


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
