"""Turn evidence into a report, through the settings, suppressions and baseline of `check`."""

import os
from collections import defaultdict
from functools import cache

from reactlint.base.findings import FileResult, Finding, Report
from reactlint.config.settings import Options
from reactlint.engine.catalogue import Catalogue
from reactlint.engine.experiment_rules import FLAKY_TEST
from reactlint.engine.spans import statement_of, to_finding
from reactlint.engine.suppressions import Suppressions
from reactlint.inference.collection import is_test
from reactlint.prove.evidence import Evidence
from reactlint.prove.session import Session
from reactlint.prove.suite import Suite, functions_in, path_of
from reactlint.run.baseline import Baselines
from reactlint.syntax.tree import Module


class Findings:
    def __init__(self, suite: Suite, options: Options) -> None:
        self._suite = suite
        self._baselines = Baselines(options, suite.layouts)
        self._catalogue = cache(lambda settings: Catalogue(settings, load_plugins=False))
        self._suppressions = cache(self._read_suppressions)
        for path in suite.files:
            self._baselines.of(path)  # A damaged baseline stops the run before any test does.

    def report(self, session: Session, errors: list[str]) -> Report:
        """Return the report, and write or prune the baseline if that was asked for."""
        by_file: dict[str, list[Finding]] = defaultdict(list)
        for finding in _one_per_line(list(map(_to_finding, self._wanted(session.evidence())))):
            by_file[finding.path].append(finding)
        paths = sorted({*self._suite.files, *by_file})
        results = [self._result(path, by_file[path], session) for path in paths]
        targets = [
            os.path.abspath(path_of(target)) for target in self._suite.request.targets or ["."]
        ]
        stale = self._baselines.reconcile(results, targets, (), {})
        shown = [finding for result in results for finding in self._baselines.unknown(result)]
        shown.sort(key=lambda finding: (finding.margin or 0, finding.path, finding.span.region))
        return Report(
            files=self._suite.files,
            findings=shown,
            errors=errors,
            baselined=sum(map(len, by_file.values())) - len(shown),
            stale=stale,
            notes=tuple(dict.fromkeys(self._suite.notes)),
        )

    def _wanted(self, found: list[Evidence]) -> list[Evidence]:
        return [evidence for evidence in found if not self._is_hidden(evidence)]

    def _is_hidden(self, evidence: Evidence) -> bool:
        for statement in filter(None, [statement_of(evidence.fault.at), evidence.definition]):
            module, rule = statement.module, evidence.rule
            layout = self._suite.layouts.of(module.path)
            if self._catalogue(layout.settings).is_ignored(rule, layout, module.path):
                return True
            if self._suppressions(module).hide(rule, statement):
                return True
        return False

    def _read_suppressions(self, module: Module) -> Suppressions:
        return Suppressions(module, self._catalogue(self._suite.layouts.of(module.path).settings))

    def _result(self, path: str, findings: list[Finding], session: Session) -> FileResult:
        """Return a file's findings, and the functions for which the baseline must stay as it is."""
        baseline = self._baselines.of(path)
        has_entries = baseline is not None and baseline.key_of(path) in baseline.entries
        module = self._suite.module(path) if has_entries and path in self._suite.files else None
        if module is None or not session.judged:
            return FileResult(path, tuple(findings))
        unjudged = [
            function.dotted_name
            for key, function in functions_in(module, only_tests=False).items()
            if key not in session.judged and (is_test(function) or not session.is_whole)
        ]
        codes = frozenset(rule.code for rule in session.rules)
        return FileResult(path, tuple(findings), checked=codes, unread=tuple(unjudged))


def _to_finding(evidence: Evidence) -> Finding:
    finding = to_finding(evidence.rule, evidence.fault)
    finding = finding._replace(test=evidence.test, margin=evidence.margin, replay=evidence.replay)
    # Which line of a flaky test takes the blame can vary, so the baseline goes by the function.
    return finding._replace(digest="any") if evidence.rule is FLAKY_TEST else finding


def _one_per_line(findings: list[Finding]) -> list[Finding]:
    """Return the findings without repeats. Of those at one place, the smallest margin stays."""
    first: dict[object, Finding] = {}
    for finding in sorted(findings, key=lambda finding: finding.margin or 0):
        first.setdefault((finding.code, finding.path, finding.span.region), finding)
    return sorted(first.values(), key=lambda finding: finding.span.region)
