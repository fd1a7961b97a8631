"""Read a project's settings for ruff or black, so that fixes follow its code style."""

import os
from typing import Any, NamedTuple

import tomli

from reactlint.base.query import query
from reactlint.config.layout import upward
from reactlint.config.project import Project
from reactlint.config.settings import table_at

_FILES = (".ruff.toml", "ruff.toml", "pyproject.toml")
_DEFAULT_LINE_LENGTH = 88


class Style(NamedTuple):
    folder: str
    ruff: dict[str, Any]

    @property
    def line_length(self) -> int:
        length = self.ruff.get("line-length")
        return length if isinstance(length, int) else _DEFAULT_LINE_LENGTH

    @property
    def source_folders(self) -> list[str]:
        """Return the folders that hold first-party packages."""
        listed = _strings(self.ruff.get("src")) or [".", "src"]
        return [os.path.normpath(os.path.join(self.folder, name)) for name in listed]

    @property
    def own_sections(self) -> dict[str, list[str]]:
        """Return the packages of each import section that the project has defined."""
        table = self.isort("sections")
        return (
            {name: _strings(packages) for name, packages in table.items()}
            if isinstance(table, dict)
            else {}
        )

    def isort(self, key: str) -> object:
        return table_at(self.ruff, "lint", "isort", key) or table_at(self.ruff, "isort", key)

    def isort_list(self, key: str) -> list[str]:
        return _strings(self.isort(key))


@query()
def style_of(project: Project, start: str) -> Style:
    """Return the style that the nearest settings file at or above `start` gives."""
    for folder in upward(start, project.layout.workspace):
        for name in (name for name in _FILES if name in project.listing(folder)):
            if table := _table_in(project, os.path.join(folder, name)):
                if isinstance(base := table.get("extend"), str):
                    table = _table_in(project, os.path.normpath(os.path.join(folder, base))) | table
                return Style(folder, table)
    return Style(project.layout.root, {})


def _table_in(project: Project, path: str) -> dict[str, Any]:
    try:
        table = tomli.loads(project.read(path).decode("utf-8-sig"))
    except (tomli.TOMLDecodeError, UnicodeError, RecursionError):
        return {}  # The formatter cannot read it either.
    if os.path.basename(path) == "pyproject.toml":
        table = table_at(table, "tool", "ruff") or table_at(table, "tool", "black")
    return table if isinstance(table, dict) else {}


def _strings(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
