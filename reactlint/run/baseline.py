"""Match findings against baselines, which hold the findings that a project has accepted."""

import os
from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext
from functools import cache

from reactlint.base.errors import ReactlintError
from reactlint.base.files import is_within
from reactlint.base.findings import UNREADABLE, FileResult, Finding
from reactlint.config.layout import Layouts, upward
from reactlint.config.settings import Options
from reactlint.run.baseline_file import Baseline, Entry

FILE_NAME = ".reactlint-baseline.json"
# The code around a sleep decides which of these rules reports it. An accepted sleep stays accepted
# when that changes.
_SLEEP_CODES = ("RL201", "RL205", "RL304")


def _entry(finding: Finding) -> Entry:
    return Entry(finding.function, finding.code, finding.digest)


def _entries(result: FileResult) -> Counter[Entry]:
    return Counter(_entry(finding) for finding in result.findings if finding.code != UNREADABLE)


def _matches(result: FileResult, accepted: Counter[Entry]) -> dict[int, Entry]:
    """Return the entry that accepts each known finding, by the finding's position in the result."""
    unused, matches = accepted.copy(), dict[int, Entry]()
    findings = [pair for pair in enumerate(result.findings) if pair[1].code != UNREADABLE]
    exact = [(position, _entry(finding)) for position, finding in findings]
    by_another_rule = [
        (position, entry._replace(code=code))
        for position, entry in exact
        for code in (_SLEEP_CODES if entry.code in _SLEEP_CODES else ())
    ]
    for position, entry in (*exact, *by_another_rule):
        if position not in matches and unused[entry] > 0:
            unused[entry] -= 1
            matches[position] = entry
    return matches


class Baselines:
    """The baselines of one run, which may span several projects that each have their own."""

    def __init__(self, options: Options, layouts: Layouts) -> None:
        self._options, self._layouts = options, layouts
        self._loaded: dict[str, Baseline] = {}
        self._locate = cache(self._find)

    def of(self, source: str) -> Baseline | None:
        """Return the baseline that applies to a source file, or None if baselines are off."""
        if not self._options.use_baseline:
            return None
        path, is_named = self._locate(os.path.dirname(source))
        if is_named and not (self._options.write_baseline or os.path.lexists(path)):
            raise ReactlintError(f"{path}: no such baseline; `--write-baseline` creates one")
        return self._load(path)

    def _load(self, path: str) -> Baseline:
        if path not in self._loaded:
            self._loaded[path] = Baseline(path)
        return self._loaded[path]

    def _find(self, folder: str) -> tuple[str, bool]:
        """Return the baseline path for a folder, even if it is absent, and whether the user named
        it.
        """
        layout = self._layouts.of_folder(folder)
        settings = layout.settings
        if self._options.baseline or settings.baseline:
            named = self._options.baseline or settings.locate(settings.baseline)
            return os.path.abspath(named), True
        for parent in upward(folder, layout.workspace):
            if FILE_NAME in self._layouts.names_in(parent):
                return os.path.join(parent, FILE_NAME), False
        real = os.path.realpath(folder)
        if real != folder and os.path.lexists(self._locate(real)[0]):
            return self._locate(real)
        return os.path.join(layout.root, FILE_NAME), False

    def unknown(self, result: FileResult) -> list[Finding]:
        """Return the findings that are not in the baseline.

        If a function has more copies of a finding than the baseline has, the later ones are new.
        """
        baseline = self.of(result.path)
        if not (baseline and baseline.entries):
            return list(result.findings)
        known = _matches(result, baseline.entries.get(baseline.key_of(result.path), Counter()))
        return [finding for index, finding in enumerate(result.findings) if index not in known]

    def reconcile(
        self,
        results: list[FileResult],
        given: list[str],
        searched: Iterable[str],
        without_environment: dict[str, FileResult],
    ) -> int:
        """Return the number of stale entries, and write or prune the baselines if asked to.

        An entry is stale only if this run could have found it: its rule ran, its file was linted or
        is gone, and the packages that it needs are installed.
        """
        options, stale = self._options, 0
        if not options.use_baseline:
            return 0
        # A project that has lost its last test still has its baseline.
        places = {self._locate(folder)[0] for folder in searched}
        linted: dict[Baseline, list[FileResult]] = {
            self._load(path): [] for path in sorted(places) if os.path.lexists(path)
        }
        for result in results:
            if baseline := self.of(result.path):
                linted.setdefault(baseline, []).append(result)
        for baseline, its_results in linted.items():
            saves = options.write_baseline or (options.prune_baseline and baseline.entries)
            if not (saves or baseline.entries):
                continue
            with baseline.editing() if saves else nullcontext():
                for key, kept in self._entries_to_keep(baseline, its_results, given).items():
                    stale += (baseline.entries.get(key, Counter()) - kept).total()
                    if saves:
                        baseline.entries[key] = kept
                for result in its_results if options.write_baseline else ():
                    self._record_needed_packages(
                        baseline, result, without_environment.get(result.path)
                    )
        return stale

    def _entries_to_keep(
        self, baseline: Baseline, results: list[FileResult], given: list[str]
    ) -> dict[str, Counter[Entry]]:
        """Return the entries that stay, for each file that this run linted or found to be gone."""
        folders = [*given, *map(os.path.realpath, given)]
        kept: dict[str, Counter[Entry]] = {}
        for key in baseline.entries:
            path = baseline.source_of(key)
            if not os.path.lexists(path) and any(
                is_within(spelling, folder)
                for spelling in (path, os.path.realpath(path))
                for folder in folders
            ):
                kept[key] = Counter()
        for result in results:
            key = baseline.key_of(result.path)
            old = baseline.entries.get(key, Counter())
            unseen = Counter(
                {
                    entry: count
                    for entry, count in old.items()
                    if not self._could_find(baseline, entry, result)
                }
            )
            found = (
                _entries(result)
                if self._options.write_baseline
                else Counter(_matches(result, old).values())
            )
            kept[key] = kept.get(key, Counter()) | unseen | found
        return kept

    def _could_find(self, baseline: Baseline, entry: Entry, result: FileResult) -> bool:
        """Return True if this run would have reported the entry's finding, were it still there."""
        needs = baseline.needs.get((baseline.key_of(result.path), entry), ())
        return (
            entry.code in result.checked
            and entry.function not in result.unread
            and all(map(self._layouts.of(result.path).environment.offers, needs))
        )

    def _record_needed_packages(
        self, baseline: Baseline, result: FileResult, bare: FileResult | None
    ) -> None:
        """Record the installed packages of each finding that is not found without them.

        `bare` is the file's result without the environment, or None if there is no environment.
        """
        if bare is None:
            return
        layout = self._layouts.of(result.path)
        paths = {dependency.path for dependency in result.dependencies or ()}
        read = (layout.installed_name(path) for path in paths if os.path.isfile(path))
        packages = sorted({name.partition(".")[0] for name in read if name})
        shown_anyway = _entries(bare)
        for entry, count in _entries(result).items():
            needs = packages if count > shown_anyway[entry] else []
            baseline.needs[baseline.key_of(result.path), entry] = needs
