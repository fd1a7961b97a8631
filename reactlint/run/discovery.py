"""Find the files to lint."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from reactlint.base.errors import ReactlintError
from reactlint.config.layout import Layouts, ignore_patterns, upward

_NEVER_ENTERED = frozenset([".git", "__pycache__", "node_modules", "site-packages"])
_ENVIRONMENT_MARKERS = frozenset(["pyvenv.cfg", "conda-meta"])

_Ignores = list[tuple[str, Any]]


def find_files(paths: Iterable[str], layouts: Layouts, force_exclude: bool) -> list[str]:
    """Absolute paths, sorted. A folder that cannot be listed is among them, to be reported."""
    found: set[str] = set()
    for given in paths:
        path = os.path.abspath(given)
        if not os.path.lexists(path):
            raise ReactlintError(f"{given}: no such file or folder")
        if os.path.isdir(path):
            if not (force_exclude and _is_excluded(path + os.sep, layouts)):
                above = list(upward(path, layouts.of_folder(path).workspace))[:0:-1]
                inherited = [rule for folder in above for rule in _gitignore(folder, layouts)]
                named_on_purpose = _is_ignored(path + os.sep, inherited)
                found.update(_walk(path, [] if named_on_purpose else inherited, layouts))
        elif not force_exclude or is_wanted(path, layouts):
            found.add(path)
    return sorted(found)


def is_wanted(path: str, layouts: Layouts) -> bool:
    """Whether a file is test code that the settings do not exclude."""
    return (
        path.endswith(".py")
        and layouts.of(path).is_test_code(path)
        and not _is_excluded(path, layouts)
    )


def _is_excluded(path: str, layouts: Layouts) -> bool:
    folder = os.path.dirname(path)
    top = layouts.of_folder(folder).workspace
    layout = layouts.of_folder(top)
    for child in list(upward(folder, top))[-2::-1]:
        if _skips(child, layouts):
            return True
        layout = layouts.of_folder(child)
    return layout.matches(path, layout.settings.exclude)


def _skips(folder: str, layouts: Layouts) -> bool:
    layout = layouts.of(folder)
    return (
        os.path.basename(folder) in _NEVER_ENTERED
        or layout.skips_folder(folder)
        or layout.matches(folder + os.sep, layout.settings.exclude)
        or not _ENVIRONMENT_MARKERS.isdisjoint(layouts.names_in(folder))
    )


def _walk(top: str, inherited: _Ignores, layouts: Layouts) -> Iterator[str]:
    pending = [(top, inherited)]
    while pending:
        folder, ignores = pending.pop()
        try:
            entries = list(os.scandir(folder))
        except OSError:
            yield folder
            continue
        ignores = ignores + _gitignore(folder, layouts)
        layout = layouts.of_folder(folder)
        for entry in entries:
            path = entry.path
            if entry.is_dir(follow_symlinks=False):
                if not _skips(path, layouts) and not _is_ignored(path + os.sep, ignores):
                    pending.append((path, ignores))
            elif (
                path.endswith(".py")
                and not entry.name.startswith(".")
                and layout.is_test_code(path)
                and not layout.matches(path, layout.settings.exclude)
                and not _is_ignored(path, ignores)
            ):
                yield path


def _gitignore(folder: str, layouts: Layouts) -> _Ignores:
    if ".gitignore" not in layouts.names_in(folder):
        return []
    path = os.path.join(folder, ".gitignore")
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            lines = tuple(file.read().split("\n"))
    except OSError as error:
        raise ReactlintError(f"{path}: cannot read the file: {error.strerror}") from error
    try:
        patterns = ignore_patterns(lines, path)
    except ReactlintError:
        patterns = ignore_patterns(tuple(filter(_is_valid_pattern, lines)), path)
    return [(os.path.join(folder, ""), patterns)]


def _is_valid_pattern(line: str) -> bool:
    """Git passes over a malformed line, and so must we."""
    try:
        ignore_patterns((line,), "")
    except ReactlintError:
        return False
    return True


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    for folder, patterns in reversed(ignores):
        verdict = patterns.check_file(path.removeprefix(folder)).include
        if verdict is not None:
            return bool(verdict)
    return False
