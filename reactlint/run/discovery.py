"""Finds the files to lint."""

import os
from collections.abc import Iterable, Iterator
from itertools import takewhile

from reactlint.base.errors import ReactlintError
from reactlint.base.files import is_within
from reactlint.config.layout import Layouts, upward
from reactlint.config.settings import PLACEHOLDER, TemplateSettings
from reactlint.run.collection import Collection
from reactlint.run.git_ignores import GitIgnores

_NEVER_ENTERED = frozenset([".git", "__pycache__", "node_modules", "site-packages"])
_ENVIRONMENT_MARKERS = frozenset(["pyvenv.cfg", "conda-meta"])


class Discovery:
    def __init__(self, layouts: Layouts, notes: list[str]) -> None:
        """Prepare a search. Any problem that it meets is added to `notes`."""
        self._layouts = layouts
        self._git, self._collection = GitIgnores(layouts, notes), Collection(layouts, notes)
        self.searched_folders: set[str] = set()

    def find(self, paths: Iterable[str], force_exclude: bool) -> list[str]:
        """Return the sorted absolute paths to lint.

        A folder that cannot be listed is included, so that it gets reported.
        """
        found: set[str] = set()
        for given in paths:
            path = os.path.abspath(given)
            if not os.path.lexists(path):
                raise ReactlintError(f"{given}: no such file or folder")
            if os.path.isdir(path):
                if not (force_exclude and self._is_left_out(path, is_folder=True)):
                    found.update(self._walk(path))
                    found.update(self._in_test_paths(path))
            elif not force_exclude or self.wants(path):
                found.add(path)
        return sorted(found)

    def wants(self, path: str) -> bool:
        """Return True if a file is test code that neither the settings nor pytest leave out."""
        return (
            path.endswith(".py")
            and not self._is_left_out(path, is_folder=False)
            and self._is_test_code(path)
        )

    def _is_test_code(self, path: str) -> bool:
        layout = self._layouts.of(path)
        return layout.is_test_code(path) or self._collection.finds_tests_in(path, layout)

    def _is_left_out(self, path: str, is_folder: bool) -> bool:
        """Return True if a search from the top of the repository would not reach the path."""
        folder = path if is_folder else os.path.dirname(path)
        top = self._layouts.workspace_of(folder)
        steps = [(part, is_folder or part != path) for part in upward(path, top)][:-1]
        try:
            layout = self._layouts.of_folder(folder)
        except ReactlintError:
            # Invalid settings matter only if a search from the top would come to read them.
            if any(
                self._is_excluded(*step)
                or self._is_ignored_by_pytest(*step)
                or self._is_a_sample(*step)
                for step in reversed(steps)
            ):
                return True
            raise
        # pytest goes straight to its `testpaths`.
        starts = self._collection.test_paths(layout.pytest)
        searched = takewhile(lambda step: step[0] not in starts, steps)
        return any(self._is_excluded(*step) for step in steps) or any(
            self._is_ignored_by_pytest(*step) for step in searched
        )

    def _is_excluded(self, path: str, is_folder: bool) -> bool:
        layout = self._layouts.of(path)
        name = os.path.basename(path)
        if layout.matches(path + os.sep * is_folder, layout.settings.exclude):
            return True
        if PLACEHOLDER.search(name):
            return True
        return is_folder and (
            name in _NEVER_ENTERED
            or not _ENVIRONMENT_MARKERS.isdisjoint(self._layouts.names_in(path))
        )

    def _is_ignored_by_pytest(self, path: str, is_folder: bool) -> bool:
        """Return True if pytest skips a path. An ignore option never skips a `conftest.py`."""
        layout = self._layouts.of(path)
        return (is_folder and layout.skips_folder(path)) or (
            self._collection.ignores(path)
            and os.path.basename(path) != "conftest.py"
            and not layout.matches(path + os.sep * is_folder, layout.settings.include)
        )

    def _walk(self, top: str) -> Iterator[str]:
        pending = [] if top in self.searched_folders else [(top, self._git.at_start(top))]
        while pending:
            folder, inherited = pending.pop()
            self.searched_folders.add(folder)
            try:
                entries = list(os.scandir(folder))
            except OSError:
                yield folder
                continue
            ignored = self._git.inside(folder, inherited)
            for entry in entries:
                path, is_folder = entry.path, entry.is_dir(follow_symlinks=False)
                is_source = path.endswith(".py") and not entry.name.startswith(".")
                if (
                    not (is_folder or is_source)
                    or path in (ignored or ())
                    or self._is_excluded(path, is_folder)
                    or self._is_ignored_by_pytest(path, is_folder)
                    or self._is_a_sample(path, is_folder)
                ):
                    continue
                if is_folder:
                    pending.append((path, ignored))
                elif self._is_test_code(path):
                    yield path

    def _is_a_sample(self, path: str, is_folder: bool) -> bool:
        """Return True for a project template, or a project with invalid settings and no tests."""
        if not is_folder:
            return False
        try:
            self._layouts.of_folder(path)
        except TemplateSettings:
            return True
        except ReactlintError:
            outer = self._layouts.of(path)
            below = (os.path.join(at, name) for at, _, names in os.walk(path) for name in names)
            return not any(map(outer.is_test_file, below))
        return False

    def _in_test_paths(self, top: str) -> Iterator[str]:
        """Yield the files in pytest's `testpaths`, even in a folder such as `build`."""
        for config in {self._layouts.of_folder(at).pytest for at in self.searched_folders}:
            for path in self._collection.test_paths(config):
                if not is_within(path, top):
                    continue
                if not os.path.isdir(path):
                    yield from filter(self.wants, [path])
                elif not self._is_left_out(path, is_folder=True):
                    yield from self._walk(path)
