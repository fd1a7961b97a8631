"""Find the files that git ignores. Only git knows all of its rules, so git is asked."""

from functools import cache

from reactlint.config.layout import Layouts, upward
from reactlint.run.git import GitError, full_path, git, git_fields

Ignored = frozenset[str] | None
"""The ignored files and folders, or None where git has not been asked."""

_LIST_IGNORED = ("ls-files", "--others", "--ignored", "--directory")


class GitIgnores:
    def __init__(self, layouts: Layouts, notes: list[str]) -> None:
        self._layouts, self._notes = layouts, notes
        self._in_repository = cache(self._ask_repository)

    def at_start(self, folder: str) -> Ignored:
        """Return the ignored paths that apply when a search starts in this folder.

        A folder that git ignores is still searched if the user names it.
        """
        ignored: Ignored = None
        workspace = self._layouts.of_folder(folder).workspace
        for parent in reversed(list(upward(folder, workspace))):
            if ignored and parent in ignored:
                ignored = None
            if parent != folder:
                ignored = self.inside(parent, ignored)
        return ignored

    def inside(self, folder: str, inherited: Ignored) -> Ignored:
        """Return the ignored paths that apply inside the folder, given those of its parent."""
        names = self._layouts.names_in(folder)
        ignored = self._in_repository(folder) if ".git" in names else inherited
        if ignored is None and ".gitignore" in names:
            return self._ask_without_repository(folder)
        return ignored

    def _ask_repository(self, top: str) -> Ignored:
        try:
            names = git_fields(top, *_LIST_IGNORED, "--exclude-standard")
        except GitError as error:
            self._note_failure(error)
            return None
        return frozenset(full_path(top, name) for name in names)

    def _ask_without_repository(self, folder: str) -> Ignored:
        """Return the paths that `.gitignore` files exclude outside a repository.

        An unpacked archive has such files too, and an empty temporary repository can read them.
        """
        from tempfile import TemporaryDirectory

        try:
            with TemporaryDirectory(prefix="reactlint-") as empty:
                git(empty, "init", "--bare", "--template=")
                borrowed = (f"--git-dir={empty}", "--work-tree=.")
                listed = git(
                    folder, *borrowed, *_LIST_IGNORED, "-z", "--exclude-per-directory=.gitignore"
                )
        except (GitError, OSError) as error:
            self._note_failure(error)
            return frozenset()
        return frozenset(full_path(folder, name) for name in listed.split("\0")[:-1])

    def _note_failure(self, error: Exception) -> None:
        self._notes.append(f"cannot ask git which files it ignores, so they may be linted: {error}")
