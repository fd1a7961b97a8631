"""What reactlint takes from a project's pytest configuration."""

import os
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from reactlint.base.errors import ReactlintError
from reactlint.config.settings import Names, table_at

# In pytest's own order of precedence.
_FILES = (
    "pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini",
    "pyproject.toml", "tox.ini", "setup.cfg",
)  # fmt: skip


class PytestConfig(NamedTuple):
    folder: str = ""
    python_files: Names = ("test_*.py", "*_test.py")
    python_functions: Names = ("test",)
    norecursedirs: Names = ("*.egg", ".*", "_darcs", "build", "CVS", "dist", "venv", "{arch}")
    pythonpath: Names = ()
    addopts: Names = ()
    timeout: Names = ()
    filterwarnings: Names = ()


def find_pytest_config(
    folder: str, names: Collection[str], read_toml: Callable[[str], Mapping[str, Any]]
) -> PytestConfig | None:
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
            return PytestConfig(folder, **{k: _words(table[k]) for k in keys if k in table})
    return None


def _words(value: object) -> Names:
    words = value if isinstance(value, list) else str(value).split()
    return tuple(str(word).strip("\"'") for word in words)


def _read_ini(path: str) -> dict[str, str] | None:
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    section = "tool:pytest" if path.endswith(".cfg") else "pytest"
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = file.read()
        if f"[{section}]" in text:
            parser.read_string(text, path)
    except (OSError, configparser.Error) as error:
        raise ReactlintError(f"{path}: cannot read pytest's settings: {error}") from error
    if parser.has_section(section):
        return dict(parser[section])
    return {} if path.endswith("pytest.ini") else None
