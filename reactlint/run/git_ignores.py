"""What git ignores. Only git knows all of its rules, so git is asked."""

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
        """What a search inherits. An ignored folder is searched if it is named."""
        ignored: Ignored = None
        workspace = self._layouts.of_folder(folder).workspace
        for at in reversed(list(upward(folder, workspace))):
            if ignored and at in ignored:
                ignored = None
            if at != folder:
                ignored = self.inside(at, ignored)
        return ignored

    def inside(self, folder: str, inherited: Ignored) -> Ignored:
        names = self._layouts.names_in(folder)
        ignored = self._in_repository(folder) if ".git" in names else inherited
        if ignored is None and ".gitignore" in names:
            return self._ask_without_repository(folder)
        return ignored

    def _ask_repository(self, top: str) -> Ignored:
        try:
            names = git_fields(top, *_LIST_IGNORED, "--exclude-standard")
        except GitError as error:
            self._give_up(error)
            return None
        return frozenset(full_path(top, name) for name in names)

    def _ask_without_repository(self, folder: str) -> Ignored:
        """An unpacked archive has `.gitignore` files too; an empty repository can read them."""
        from tempfile import TemporaryDirectory

        try:
            with TemporaryDirectory(prefix="reactlint-") as empty:
                git(empty, "init", "--bare", "--template=")
                borrowed = (f"--git-dir={empty}", "--work-tree=.")
                listed = git(
                    folder, *borrowed, *_LIST_IGNORED, "-z", "--exclude-per-directory=.gitignore"
                )
        except (GitError, OSError) as error:
            self._give_up(error)
            return frozenset()
        return frozenset(full_path(folder, name) for name in listed.split("\0")[:-1])

    def _give_up(self, error: Exception) -> None:
        self._notes.append(f"the files that are linted may not be those that git sees: {error}")
