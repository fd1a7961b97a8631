"""Recreates the files as they were at the merge base, in a temporary folder.

Only what has changed is written out, and everything else is a link to the real thing. So ignored
files, environments and settings above the repository are the same on both sides of a comparison.
"""

import io
import os
from collections.abc import Collection, Iterator
from functools import cache, cached_property

from reactlint.base.files import UnreadableSource, mirrored_path
from reactlint.base.inputs import Dependency
from reactlint.config.layout import names_in, upward
from reactlint.run.changes import Changes, Entry
from reactlint.run.git import GitError, full_path, git_bytes, git_fields
from reactlint.run.revalidation import Revalidator

_LINK, _SUBMODULE = "120000", "160000"
_SETTINGS = (".toml", ".ini", ".cfg")
_SOURCES = (".py", ".pyi")


class BaseTree:
    def __init__(self, changes: Changes) -> None:
        self._repositories = list(_with_submodules(changes))
        self._changed: dict[str, Entry | None] = {}
        for repository in self._repositories:
            # An environment that nobody has told git to ignore is no part of the change.
            new = (
                path for path in repository.untracked if "site-packages" not in path.split(os.sep)
            )
            for path, entry in (dict.fromkeys(new) | repository.before).items():
                if _can_affect_findings(path, entry):
                    self._changed[path] = entry
        self._real = cache(os.path.realpath)
        self._revalidator = Revalidator(self._old_content)

    def may_differ_for(self, path: str, dependencies: tuple[Dependency, ...] | None) -> bool:
        """Return True if a file with these dependencies may have had other findings at the base."""
        if dependencies is None or self._reshapes_project:
            return bool(self._changed)
        affected, real = self._affected, self._real
        return real(path) in affected or any(
            real(dependency.path) in affected and not self._revalidator.renewed(dependency)
            for dependency in dependencies
        )

    def _old_content(self, path: str) -> bytes:
        content = self._old_contents.get(self._real(path))
        if content is None:
            raise UnreadableSource("the merge base does not have the file")
        return content

    @cached_property
    def _old_contents(self) -> dict[str, bytes]:
        """Return the content at the merge base of each changed file or link."""
        return self._contents_of(self._changed.values())

    def _contents_of(self, entries: Collection[Entry | None]) -> dict[str, bytes]:
        contents: dict[str, bytes] = {}
        for repository in self._repositories:
            own = [entry for entry in entries if entry and entry.repository == repository.top]
            paths = [entry.path for entry in own]
            contents.update(zip(paths, _contents(repository.top, own), strict=True))
        return contents

    @cached_property
    def _reshapes_project(self) -> bool:
        """Return True if a change to settings, links or `conftest.py` may affect every file."""
        return any(
            path.endswith(_SETTINGS)
            or _is_link(path, entry)
            # These decide where a project starts and what is collected.
            or os.path.basename(path) in ("conftest.py", "setup.py")
            for path, entry in self._changed.items()
        )

    @cached_property
    def _affected(self) -> set[str]:
        """Return the changed files, and the folders whose listing has changed."""
        affected = set(self._changed)
        for path, entry in self._changed.items():
            if entry is None or not os.path.lexists(path):
                affected.update(upward(path))
        return affected

    def write(self, root: str, linted: list[str]) -> None:
        """Write the old tree under `root`, with each path at `mirrored_path(root, path)`."""
        entries = dict(self._changed)
        for repository in self._repositories:
            # Links are recreated, so that they lead to the old files and not to the current ones.
            entries |= {link.path: link for link in _links(repository)}
        self._link_the_rest(root, entries, linted)
        contents = self._contents_of(entries.values())
        for entry in filter(None, entries.values()):
            target = mirrored_path(root, entry.path)
            if entry.mode == _LINK:
                os.symlink(contents[entry.path], target)
            else:
                with open(target, "xb") as file:
                    file.write(contents[entry.path])

    def _link_the_rest(
        self, root: str, entries: dict[str, Entry | None], linted: list[str]
    ) -> None:
        on_the_way = {
            parent for path in (*entries, *linted) for parent in upward(os.path.dirname(path))
        }
        folders = {folder for folder in on_the_way if not any(map(entries.get, upward(folder)))}
        # Create every folder before the first link, so that nothing is written through a link.
        for folder in folders:
            os.makedirs(mirrored_path(root, folder), exist_ok=True)
        # Where a link has replaced a folder, git lists every file of the folder as gone.
        for folder in (folder for folder in folders if self._real(folder) == folder):
            for name in names_in(folder) - {"__pycache__"}:
                path = os.path.join(folder, name)
                if path not in entries and path not in folders:
                    os.symlink(path, mirrored_path(root, path), os.path.isdir(path))


def _with_submodules(changes: Changes) -> Iterator[Changes]:
    yield changes
    for path, entry in changes.before.items():
        if entry and entry.mode == _SUBMODULE and os.path.lexists(os.path.join(path, ".git")):
            yield from _with_submodules(Changes(path, entry.object_name))


def _can_affect_findings(path: str, entry: Entry | None) -> bool:
    if entry and entry.mode == _SUBMODULE:
        return False
    return path.endswith((*_SOURCES, *_SETTINGS)) or _is_link(path, entry)


def _is_link(path: str, entry: Entry | None) -> bool:
    return os.path.islink(path) or (entry is not None and entry.mode == _LINK)


def _links(changes: Changes) -> Iterator[Entry]:
    for row in git_fields(changes.top, "ls-tree", "-r", changes.base):
        if row.startswith(_LINK):
            header, _, name = row.partition("\t")
            yield Entry(changes.top, full_path(changes.top, name), _LINK, header.split()[2])


def _contents(top: str, entries: list[Entry]) -> Iterator[bytes]:
    names = "".join(f"{entry.object_name}\n" for entry in entries).encode()
    answers = io.BytesIO(git_bytes(top, "cat-file", "--batch=%(objectsize)", stdin=names))
    for size in answers:
        if not size.strip().isdigit():
            raise GitError(f"git in {top} says: {size.decode().strip()}")
        yield answers.read(int(size) + 1)[:-1]
