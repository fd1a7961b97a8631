"""Which functions have changed since a git revision."""

import os
import re
import subprocess
from functools import cache
from typing import NamedTuple

from reactlint.base.errors import ReactlintError
from reactlint.base.findings import Finding

_HUNK = re.compile(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@.*\n(.*)", re.MULTILINE)


class _Repository(NamedTuple):
    top: str
    base: str
    tracked: frozenset[str]
    changed: dict[str, list[str]]
    """Each changed file's names: its present one, and its old one if it was renamed."""


def _git(folder: str, *arguments: str) -> str | None:
    command = ["git", "--literal-pathspecs", "-C", folder, *arguments]
    try:
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    except OSError as error:
        raise ReactlintError(f"--changed-since needs git: {error.strerror}") from error
    return os.fsdecode(done.stdout) if done.returncode == 0 else None


def _git_output(folder: str, *arguments: str) -> str:
    output = _git(folder, *arguments)
    if output is None:
        raise ReactlintError(f"--changed-since: `git {arguments[0]}` failed in {folder}")
    return output


class Changes:
    def __init__(self, reference: str) -> None:
        self._reference = reference
        self._repository_around = cache(self._find)
        self._repository_at = cache(self._open)
        self._hunks = cache(self._read_hunks)

    def verify(self, paths: list[str]) -> None:
        """A wrong revision is an error even when there is no finding to filter."""
        for path in paths[:1]:
            self._repository_around(os.path.dirname(path))

    def touch(self, finding: Finding) -> bool:
        hunks = self._hunks(os.path.realpath(finding.path))
        first, last = finding.function_lines
        return hunks is None or any(start <= last and first <= end for start, end in hunks)

    def _find(self, folder: str) -> _Repository:
        top = _git(folder, "rev-parse", "--show-toplevel")
        if top is None:
            raise ReactlintError(f"--changed-since: {folder} is not in a git repository")
        return self._repository_at(os.path.realpath(top.removesuffix("\n")))

    def _open(self, top: str) -> _Repository:
        reference = self._reference
        commit = _git(
            top, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{reference}^{{commit}}"
        )
        base = _git(top, "merge-base", commit.strip(), "HEAD") if commit else None
        if base is None:
            problem = (
                f"`{reference}` shares no history with HEAD"
                if commit
                else f"git does not know `{reference}`"
            )
            advice = "check the name, or fetch it with `git fetch origin BRANCH`"
            if _git(top, "rev-parse", "--is-shallow-repository") == "true\n":
                advice = (
                    "this clone is shallow, so run `git fetch --unshallow origin` "
                    "(GitHub Actions: `fetch-depth: 0`; GitLab: `GIT_DEPTH: 0`)"
                )
            raise ReactlintError(f"--changed-since: {problem}; {advice}")
        fields = iter(
            _git_output(top, "diff", "--name-status", "-z", "-M", base.strip(), "--").split("\0")
        )
        changed = {}
        for status in filter(None, fields):
            names = [next(fields) for _ in range(2 if status[0] in "RC" else 1)]
            changed[names[-1]] = names
        tracked = frozenset(_git_output(top, "ls-files", "-z").split("\0"))
        return _Repository(top, base.strip(), tracked, changed)

    def _read_hunks(self, path: str) -> list[tuple[int, int]] | None:
        """The ranges of changed lines; None for a new file."""
        top, base, tracked, changed = self._repository_around(os.path.dirname(path))
        name = os.path.relpath(path, top).replace(os.sep, "/")
        if name not in changed:
            return [] if name in tracked else None
        flags = [
            "-U0",
            "-M",
            "--text",
            "--no-color",
            "--no-ext-diff",
            "--no-textconv",
            "--inter-hunk-context=0",
            "--ignore-cr-at-eol",
        ]
        hunks = []
        for start, length, first_line in _HUNK.findall(
            _git_output(top, "diff", *flags, base, "--", *changed[name])
        ):
            line = int(start)
            if length != "0":
                hunks.append((line, line + int(length or 1) - 1))
            else:
                # A deletion: inside a function, or indented code off its end.
                is_tail = re.match(r"-\s+(?!def |async def |@)\S", first_line)
                hunks.append((line, line) if is_tail else (line + 1, line))
        return hunks
