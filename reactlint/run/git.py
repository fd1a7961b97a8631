"""Run git."""

import os
import subprocess

from reactlint.base.errors import ReactlintError

# Git sets these for its hooks. They would tie every command to one repository and folder.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_DROPPED_VARIABLES = frozenset([*_HOOK_VARIABLES, "GIT_DIFF_OPTS"])
# The file system monitor is switched off, because a repository can set it to any program.
_GIT = ("git", "--literal-pathspecs", "--no-optional-locks", "-c", "core.fsmonitor=")


class GitError(ReactlintError):
    """Git is missing or has failed. The message includes git's own."""


def git_bytes(folder: str, *arguments: str, stdin: bytes = b"") -> bytes:
    """Run git in the folder and return its output, or raise GitError."""
    variables = {
        name: value for name, value in os.environ.items() if name not in _DROPPED_VARIABLES
    }
    command = [*_GIT, "-C", folder, *arguments]
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, env=variables, check=False)
    except OSError as error:
        raise GitError(f"cannot run git: {error.strerror}") from error
    if done.returncode:
        complaint = os.fsdecode(done.stderr).strip().partition("\n")[0].removeprefix("fatal: ")
        raise GitError(f"git failed in {folder}: {complaint or f'exit code {done.returncode}'}")
    return done.stdout


def git(folder: str, *arguments: str) -> str:
    return os.fsdecode(git_bytes(folder, *arguments)).removesuffix("\n")


def git_fields(folder: str, command: str, *arguments: str) -> list[str]:
    """Run a git command with `-z`, and return the fields of its output."""
    return git(folder, command, "-z", *arguments).split("\0")[:-1]


def full_path(folder: str, name: str) -> str:
    """Return the full path of a file that git names relative to the folder."""
    return os.path.normpath(os.path.join(folder, name))
