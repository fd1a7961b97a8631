"""Known findings that a project has accepted for now."""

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
# Which of these reports a sleep depends on the code around it. An accepted sleep stays accepted.
_SLEEP_CODES = ("RL201", "RL205", "RL304")


def _entry(finding: Finding) -> Entry:
    return Entry(finding.function, finding.code, finding.digest)


def _entries(result: FileResult) -> Counter[Entry]:
    return Counter(_entry(it) for it in result.findings if it.code != UNREADABLE)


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
    """A run may span several projects, each with a baseline of its own."""

    def __init__(self, options: Options, layouts: Layouts) -> None:
        self._options, self._layouts = options, layouts
        self._loaded: dict[str, Baseline] = {}
        self._place = cache(self._find)

    def of(self, source: str) -> Baseline | None:
        if not self._options.use_baseline:
            return None
        path, is_named = self._place(os.path.dirname(source))
        if is_named and not (self._options.write_baseline or os.path.lexists(path)):
            raise ReactlintError(f"{path}: no such baseline; `--write-baseline` makes one")
        return self._load(path)

    def _load(self, path: str) -> Baseline:
        if path not in self._loaded:
            self._loaded[path] = Baseline(path)
        return self._loaded[path]

    def _find(self, folder: str) -> tuple[str, bool]:
        """Where the baseline of a folder's files is or would be, and whether the user named it."""
        layout = self._layouts.of_folder(folder)
        settings = layout.settings
        if self._options.baseline or settings.baseline:
            named = self._options.baseline or settings.locate(settings.baseline)
            return os.path.abspath(named), True
        for at in upward(folder, layout.workspace):
            if FILE_NAME in self._layouts.names_in(at):
                return os.path.join(at, FILE_NAME), False
        real = os.path.realpath(folder)
        if real != folder and os.path.lexists(self._place(real)[0]):
            return self._place(real)
        return os.path.join(layout.root, FILE_NAME), False

    def unknown(self, result: FileResult) -> list[Finding]:
        """Where a function has more copies of a fault than the baseline, the later ones are new."""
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
        """Count the stale entries, and write or prune if asked.

        Only what this run saw can be stale: a rule that ran, on a file that was linted or is gone,
        with the packages that showed the finding.
        """
        options, stale = self._options, 0
        if not options.use_baseline:
            return 0
        # A project that has lost its last test still has its baseline.
        places = {self._place(folder)[0] for folder in searched}
        linted: dict[Baseline, list[FileResult]] = {
            self._load(path): [] for path in sorted(places) if os.path.lexists(path)
        }
        for result in results:
            if baseline := self.of(result.path):
                linted.setdefault(baseline, []).append(result)
        for baseline, own in linted.items():
            saves = options.write_baseline or (options.prune_baseline and baseline.entries)
            if not (saves or baseline.entries):
                continue
            with baseline.editing() if saves else nullcontext():
                for key, kept in self._kept(baseline, own, given).items():
                    stale += (baseline.entries.get(key, Counter()) - kept).total()
                    if saves:
                        baseline.entries[key] = kept
                for result in own if options.write_baseline else ():
                    self._note_needs(baseline, result, without_environment.get(result.path))
        return stale

    def _kept(
        self, baseline: Baseline, results: list[FileResult], given: list[str]
    ) -> dict[str, Counter[Entry]]:
        """The entries that stay, for each file that this run can speak for."""
        folders = [*given, *map(os.path.realpath, given)]
        kept: dict[str, Counter[Entry]] = {}
        for key in baseline.entries:
            path = baseline.source_of(key)
            if not os.path.lexists(path) and any(
                is_within(it, folder) for it in (path, os.path.realpath(path)) for folder in folders
            ):
                kept[key] = Counter()
        for result in results:
            key = baseline.key_of(result.path)
            old = baseline.entries.get(key, Counter())
            unseen = Counter(
                {it: n for it, n in old.items() if not self._saw(baseline, it, result)}
            )
            found = (
                _entries(result)
                if self._options.write_baseline
                else Counter(_matches(result, old).values())
            )
            kept[key] = kept.get(key, Counter()) | unseen | found
        return kept

    def _saw(self, baseline: Baseline, entry: Entry, result: FileResult) -> bool:
        needs = baseline.needs.get((baseline.key_of(result.path), entry), ())
        return (
            entry.code in result.checked
            and entry.function not in result.unread
            and all(map(self._layouts.of(result.path).environment.offers, needs))
        )

    def _note_needs(self, baseline: Baseline, result: FileResult, bare: FileResult | None) -> None:
        """`bare` is the result without the environment, if there is one."""
        if bare is None:
            return
        layout = self._layouts.of(result.path)
        paths = {dependency.path for dependency in result.rests_on or ()}
        read = (layout.installed_name(path) for path in paths if os.path.isfile(path))
        packages = sorted({name.partition(".")[0] for name in read if name})
        shown_anyway = _entries(bare)
        for entry, count in _entries(result).items():
            needs = packages if count > shown_anyway[entry] else []
            baseline.needs[baseline.key_of(result.path), entry] = needs
