"""Finds what has changed in a repository since its merge base with a revision."""

import os
import re
from functools import cache, cached_property
from typing import NamedTuple

from reactlint.base.errors import ReactlintError
from reactlint.run.git import GitError, full_path, git, git_fields

_HUNK = re.compile(r"^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@.*\n(.*)", re.MULTILINE)
_INDENTED_CODE = re.compile(r"-\s+(?!def |async def |@)\S")
_PLAIN_LINES = (
    "-U0", "-M", "--text", "--no-color", "--no-ext-diff", "--no-textconv",
    "--inter-hunk-context=0", "--ignore-cr-at-eol",
)  # fmt: skip


class Entry(NamedTuple):
    """A file, link or submodule in a commit."""

    repository: str
    path: str
    mode: str
    object_name: str


class Hunk(NamedTuple):
    """A range of changed lines in the current file."""

    first: int
    last: int
    """For a deletion, `last` is the line before it and `first` is the line after it."""
    growth: int


class Changes:
    """The differences between a commit and the working tree.

    Paths are absolute, and none of their folders is a link.
    """

    def __init__(self, top: str, base: str) -> None:
        self.top, self.base = top, base
        self.before: dict[str, Entry | None] = {}
        """For each path that has changed, what the commit has there."""
        self._old_paths: dict[str, str] = {}
        self.hunks = cache(self._read_hunks)
        self._tracked = {full_path(top, name) for name in git_fields(top, "ls-files")}
        listing = ("--raw", "--no-abbrev", "-M", "--ignore-submodules=none")
        fields = iter(git_fields(top, "diff", *listing, base, "--"))
        for header in fields:
            mode, _, object_name, _, status = header.removeprefix(":").split()
            old = new = full_path(top, next(fields))
            if status[0] == "R":
                new = full_path(top, next(fields))
                self._old_paths[new] = old
            self.before.setdefault(new, None)
            if status != "A":
                self.before[old] = Entry(top, old, mode, object_name)

    @cached_property
    def untracked(self) -> list[str]:
        names = git_fields(self.top, "ls-files", "--others", "--exclude-standard")
        return [full_path(self.top, name) for name in names]

    def old_path(self, path: str) -> str:
        return self._old_paths.get(path, path)

    def touch(self, path: str, first: int, last: int) -> bool:
        """Return True if a file is new, or if any line from `first` to `last` has changed."""
        hunks = self.hunks(path)
        return hunks is None or any(hunk.first <= last and first <= hunk.last for hunk in hunks)

    def old_line(self, path: str, line: int) -> int:
        """Return the number that an unchanged line had at the merge base."""
        return line - sum(hunk.growth for hunk in self.hunks(path) or () if hunk.last < line)

    def _read_hunks(self, path: str) -> list[Hunk] | None:
        """Return the changed ranges of a file, or None if the file is new."""
        if path not in self.before:
            return [] if path in self._tracked else None
        patch = git(self.top, "diff", *_PLAIN_LINES, self.base, "--", self.old_path(path), path)
        hunks = []
        for removed, start, added, first_line in _HUNK.findall(patch):
            line, length = int(start), int(added or 1)
            growth = length - int(removed or 1)
            if length:
                hunks.append(Hunk(line, line + length - 1, growth))
            else:
                # Deleted indented code belongs to the line above, as it may have ended a function.
                is_tail = _INDENTED_CODE.match(first_line)
                hunks.append(Hunk(line if is_tail else line + 1, line, growth))
        return hunks


def repository_top(folder: str) -> str:
    try:
        return os.path.realpath(git(folder, "rev-parse", "--show-toplevel"))
    except GitError as error:
        raise ReactlintError(f"--changed-since needs a git repository: {error}") from error


def changes_since(reference: str, top: str) -> Changes:
    commit = _commit(top, reference)
    if commit is None:
        raise _no_merge_base(top, f"git does not know `{reference}`")
    # While a merge is being committed, the working tree holds the work of both sides.
    heads = filter(None, ("HEAD", _commit(top, "MERGE_HEAD")))
    try:
        base = git(top, "merge-base", commit, *heads)
    except GitError as error:
        raise _no_merge_base(top, f"`{reference}` shares no history with HEAD") from error
    return Changes(top, base)


def _commit(top: str, name: str) -> str | None:
    try:
        return git(top, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
    except GitError:
        return None


def _no_merge_base(top: str, problem: str) -> ReactlintError:
    advice = "check the name, or fetch it with `git fetch origin BRANCH`"
    if git(top, "rev-parse", "--is-shallow-repository") == "true":
        advice = (
            "this clone is shallow, so run `git fetch --unshallow origin` "
            "(GitHub Actions: `fetch-depth: 0`; GitLab: `GIT_DEPTH: 0`)"
        )
    return ReactlintError(f"--changed-since: {problem}; {advice}")
