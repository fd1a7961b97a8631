"""Read the parts of a project's pytest configuration that reactlint needs."""

import os
import shlex
from collections.abc import Callable, Collection, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from reactlint.base.errors import ReactlintError
from reactlint.config.settings import Names, syntax_error, table_at

# These are in pytest's own order of precedence.
_FILES = (
    "pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini",
    "pyproject.toml", "tox.ini", "setup.cfg",
)  # fmt: skip


class PytestConfig(NamedTuple):
    folder: str = ""
    python_files: Names = ("test_*.py", "*_test.py")
    python_functions: Names = ("test",)
    python_classes: Names = ("Test",)
    describe_prefixes: Names = ("describe_",)
    norecursedirs: Names = ("*.egg", ".*", "_darcs", "build", "CVS", "dist", "venv", "{arch}")
    pythonpath: Names = ()
    addopts: Names = ()
    timeout: Names = ()
    filterwarnings: Names = ()
    max_warnings: Names = ()
    testpaths: Names = ()

    def values_of(self, *options: str) -> list[str]:
        """Return the values that `addopts` gives to any of these options, in order."""
        words = [part for word in self.addopts for part in _option_and_value(word)]
        return [value for name, value in pairwise(words) if name in options]

    def paths_of(self, option: str) -> list[str]:
        """Return the values of an option in `addopts` as absolute paths."""
        values = self.values_of(option)
        return [os.path.normpath(os.path.join(self.folder, value)) for value in values]


def _option_and_value(word: str) -> list[str]:
    """Return `--ignore=docs` or `-Werror` as two words, and any other word as one."""
    if word.startswith("--"):
        return word.split("=", 1)
    return [word[:2], word[2:].strip()] if word.startswith(("-W", "-p")) and word[2:] else [word]


def find_pytest_config(
    folder: str, names: Collection[str], read_toml: Callable[[str], Mapping[str, Any]]
) -> PytestConfig | None:
    """Return the pytest configuration in this folder, whose files are `names`, or None."""
    for name in _FILES:
        if name not in names:
            continue
        path = os.path.join(folder, name)
        if name == "pyproject.toml":
            table = table_at(read_toml(path), "tool", "pytest")
            table = table_at(table, "ini_options") or table
        elif name.endswith(".toml"):
            table = read_toml(path).get("pytest", {})
        else:
            table = _read_ini(path)
        if isinstance(table, dict):
            keys = PytestConfig._fields[1:]
            return PytestConfig(
                folder, **{key: _words(path, key, table[key]) for key in keys if key in table}
            )
    return None


def _words(path: str, key: str, value: object) -> Names:
    """Return a setting's value as a list of words, split as pytest splits it."""
    if isinstance(value, list):
        return tuple(map(str, value))
    if key == "filterwarnings":
        return tuple(line for line in str(value).splitlines() if line.strip())
    try:
        return tuple(shlex.split(str(value)))
    except ValueError as error:
        raise ReactlintError(f"{path}: cannot read pytest's `{key}`: {error}") from error


def _read_ini(path: str) -> dict[str, str] | None:
    """Return pytest's section of an INI file, or None. It is read with pytest's own parser."""
    from iniconfig import IniConfig, ParseError

    section = "tool:pytest" if path.endswith(".cfg") else "pytest"
    is_pytests_own = path.endswith("pytest.ini")
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = file.read()
        sections = IniConfig(
            path, text if is_pytests_own or f"[{section}]" in text else ""
        ).sections
    except OSError as error:
        raise ReactlintError(f"{path}: cannot read the file: {error.strerror}") from error
    except ParseError as error:
        message = f"{path}:{error.lineno + 1}: cannot read pytest's settings: {error.msg}"
        raise syntax_error(message, text, error.lineno + 1) from error
    return dict(sections.get(section, {})) if is_pytests_own or section in sections else None
