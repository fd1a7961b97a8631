"""Decide which findings a change is responsible for, for `--changed-since`."""

import os
from collections.abc import Callable
from functools import cache
from tempfile import TemporaryDirectory

from reactlint.base.errors import ReactlintError
from reactlint.base.files import mirrored_path
from reactlint.base.findings import UNREADABLE, FileResult, Finding, Report
from reactlint.config.layout import Layouts
from reactlint.config.settings import Options
from reactlint.run.base_tree import BaseTree
from reactlint.run.changes import Changes, changes_since, repository_top
from reactlint.run.discovery import Discovery

Lint = Callable[[list[str], Options], Report]


class Gate:
    """Keeps the findings in changed functions, and any other that the merge base does not have."""

    def __init__(self, reference: str, options: Options, lint: Lint, notes: list[str]) -> None:
        self._options, self._lint, self._notes = options, lint, notes
        self._top = cache(repository_top)
        self._changes_in = cache(lambda top: changes_since(reference, top))

    def verify(self, path: str) -> None:
        """Raise an error if the revision is wrong, even when there is no finding to filter."""
        self._changes(os.path.dirname(_path_in_git(path)))

    def inherited(self, results: list[FileResult]) -> set[Finding]:
        """Return the findings that are older than the change, and in unchanged functions."""
        by_repository: dict[Changes, list[FileResult]] = {}
        for result in results:
            if untouched := tuple(
                finding for finding in result.findings if not self._is_touched(finding)
            ):
                changes = self._changes(os.path.dirname(_path_in_git(result.path)))
                by_repository.setdefault(changes, []).append(result._replace(findings=untouched))
        inherited = set()
        for changes, candidates in by_repository.items():
            inherited |= {finding for result in candidates for finding in result.findings}
            try:
                inherited -= self._caused_elsewhere(changes, candidates)
            except (ReactlintError, OSError) as error:
                self._notes.append(
                    "only changed functions are reported, "
                    f"as the merge base could not be linted: {error}"
                )
        return inherited

    def _changes(self, folder: str) -> Changes:
        return self._changes_in(self._top(folder))

    def _source(self, finding: Finding) -> tuple[Changes, str]:
        path = os.path.realpath(finding.path)
        return self._changes(os.path.dirname(path)), path

    def _is_touched(self, finding: Finding) -> bool:
        if finding.code == UNREADABLE:
            return True
        changes, path = self._source(finding)
        return changes.touch(path, *finding.function_lines)

    def _caused_elsewhere(self, changes: Changes, results: list[FileResult]) -> set[Finding]:
        """Return the findings in unchanged functions that the merge base does not have."""
        tree = BaseTree(changes)
        results = [
            result for result in results if tree.may_differ_for(result.path, result.dependencies)
        ]
        if not results:
            return set()
        old_paths = {result.path: changes.old_path(_path_in_git(result.path)) for result in results}
        known = self._findings_at_base(tree, old_paths)
        caused = set()
        for finding in (finding for result in results for finding in result.findings):
            source, path = self._source(finding)
            line = source.old_line(path, finding.line)
            if (old_paths[finding.path], line, finding.code, finding.digest) not in known:
                caused.add(finding)
        return caused

    def _findings_at_base(
        self, tree: BaseTree, old_paths: dict[str, str]
    ) -> set[tuple[str, int, str, str]]:
        """Return the path, line, code and digest of each finding at the merge base.

        `old_paths` maps each of today's paths to its path at the merge base.
        """
        with TemporaryDirectory(prefix="reactlint-") as root:
            tree.write(root, list(old_paths.values()))
            config = self._options.config and mirrored_path(
                root, _path_in_git(self._options.config)
            )
            options = self._options._replace(
                config=config if config and os.path.exists(config) else None,
                mirror=root,
                cache=False,
                use_baseline=False,
                changed_since=None,
                force_exclude=False,
                fix=False,
                diff=False,
            )
            now, then = Discovery(Layouts(self._options), []), Discovery(Layouts(options), [])
            try:
                # A file that was not linted then had no findings.
                paths = {
                    copy: old
                    for path, old in old_paths.items()
                    if os.path.exists(copy := mirrored_path(root, old))
                    and (then.wants(copy) or not now.wants(path))
                }
                found = self._lint(list(paths), options).findings if paths else []
            except ReactlintError as error:
                raise ReactlintError(str(error).replace(root, "")) from error
        return {
            (paths[finding.path], finding.line, finding.code, finding.digest) for finding in found
        }


def _path_in_git(path: str) -> str:
    """Return the path as git knows it, with links resolved in its folders but not in its name."""
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.join(os.path.realpath(folder), name)
