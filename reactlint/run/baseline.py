"""Known findings that a project has accepted for now. docs/adoption.md gives the format."""

import json
import os
from collections import Counter
from typing import NamedTuple

from reactlint.base.errors import ReactlintError
from reactlint.base.files import write_atomically
from reactlint.base.findings import UNREADABLE, FileResult, Finding, shown_path
from reactlint.config.layout import Layouts, upward
from reactlint.config.settings import Options

FILE_NAME = ".reactlint-baseline.json"
VERSION = 1


class Entry(NamedTuple):
    """No line number, so that it survives edits around it."""

    function: str
    code: str
    digest: str


class Baseline:
    def __init__(self, path: str) -> None:
        self.path = path
        self.entries: dict[str, Counter[Entry]] = {}
        if os.path.lexists(path):
            self._read()

    def key_of(self, source: str) -> str:
        return shown_path(source, os.path.dirname(self.path))

    def _read(self) -> None:
        try:
            with open(self.path, encoding="utf-8-sig") as file:
                document = json.load(file)
            version = document["version"]
            if type(version) is int and version > VERSION:
                raise ReactlintError(
                    f"{self.path}: this baseline has format version {version}, and this "
                    f"reactlint reads up to {VERSION}; upgrade reactlint"
                )
            if version != VERSION or not isinstance(document["findings"], list):
                raise ValueError("`version` or `findings` has a wrong value")
            for row in document["findings"]:
                texts = [row[key] for key in ("path", *Entry._fields)]
                count = row["count"]
                if (
                    not all(type(text) is str for text in texts)
                    or type(count) is not int
                    or count < 1
                ):
                    raise ValueError(f"a wrong value in {row}")
                # A merge may keep both sides' line for one entry.
                known = self.entries.setdefault(texts[0], Counter())
                known |= Counter({Entry(*texts[1:]): count})
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            cause = f"the key {error} is missing" if isinstance(error, KeyError) else error
            raise ReactlintError(
                f"{self.path}: cannot read the baseline: {cause}; "
                "mend it, restore it from version control, or delete it and write a new one"
            ) from error

    def write(self) -> None:
        rows = [
            json.dumps({"path": path, **entry._asdict(), "count": count})
            for path, entries in sorted(self.entries.items())
            for entry, count in sorted(entries.items())
        ]
        lines = ",".join(f"\n    {row}" for row in rows)
        text = f'{{\n  "version": {VERSION},\n  "findings": [{lines}\n  ]\n}}\n'
        try:
            write_atomically(self.path, text.encode())
        except OSError as error:
            raise ReactlintError(
                f"{self.path}: cannot write the baseline: {error.strerror}"
            ) from error


def _entry(finding: Finding) -> Entry:
    return Entry(finding.function, finding.code, finding.digest)


class Baselines:
    """A run may span several projects, each with a baseline of its own."""

    def __init__(self, options: Options, layouts: Layouts) -> None:
        self._options, self._layouts = options, layouts
        self._loaded: dict[str, Baseline] = {}

    def of(self, source: str) -> Baseline | None:
        options, layout = self._options, self._layouts.of(source)
        if not options.use_baseline:
            return None
        settings = layout.settings
        if options.baseline or settings.baseline:
            path = os.path.abspath(options.baseline or settings.locate(settings.baseline))
            if not (options.write_baseline or path in self._loaded or os.path.lexists(path)):
                raise ReactlintError(f"{path}: no such baseline; `--write-baseline` makes one")
        else:
            folders = upward(os.path.dirname(source), layout.workspace)
            found = (at for at in folders if FILE_NAME in self._layouts.names_in(at))
            path = os.path.join(next(found, layout.root), FILE_NAME)
        if path not in self._loaded:
            self._loaded[path] = Baseline(path)
        return self._loaded[path]

    def unknown(self, result: FileResult) -> list[Finding]:
        """Where a function has more copies of a fault than the baseline, the later ones are new."""
        baseline = self.of(result.path)
        if not (baseline and baseline.entries):
            return list(result.findings)
        allowed = baseline.entries.get(baseline.key_of(result.path), Counter()).copy()
        new = []
        for finding in result.findings:
            allowed[_entry(finding)] -= 1
            if allowed[_entry(finding)] < 0 or finding.code == UNREADABLE:
                new.append(finding)
        return new

    def reconcile(self, results: list[FileResult], given: list[str]) -> int:
        """Count the stale entries, and write or prune if asked.

        Only what this run saw can be stale: a rule that ran, on a file that was linted or is gone.
        """
        options, stale = self._options, 0
        updates: list[tuple[Baseline, str, Counter[Entry]]] = []
        for result in results:
            baseline = self.of(result.path)
            if baseline and (baseline.entries or options.write_baseline):
                key = baseline.key_of(result.path)
                old = baseline.entries.get(key, Counter())
                now = Counter(_entry(it) for it in result.findings if it.code != UNREADABLE)
                unseen = Counter({it: n for it, n in old.items() if it.code not in result.checked})
                kept = unseen | (now if options.write_baseline else now & old)
                stale += (old - kept).total()
                updates.append((baseline, key, kept))
        folders = tuple(os.path.join(path, "") for path in given)
        for baseline in self._loaded.values():
            for key, old in baseline.entries.items():
                path = os.path.normpath(os.path.join(os.path.dirname(baseline.path), key))
                if path.startswith(folders) and not os.path.lexists(path):
                    stale += old.total()
                    updates.append((baseline, key, Counter()))
        if options.write_baseline or options.prune_baseline:
            for baseline, key, kept in updates:
                baseline.entries[key] = kept
            for baseline in dict.fromkeys(baseline for baseline, _, _ in updates):
                baseline.write()
        return stale
