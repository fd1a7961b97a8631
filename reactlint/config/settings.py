"""Read and validate settings files, and define the options that override them."""

import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import tomli

from reactlint.base.errors import ReactlintError, did_you_mean

Names = tuple[str, ...]

PLACEHOLDER = re.compile(r"\{[{%#]")
"""The start of Jinja's markup, which Cookiecutter and Copier use in project templates."""


class TemplateSettings(ReactlintError):
    """A settings file does not parse because it is a template with placeholders."""


def syntax_error(message: str, text: str, line_number: int) -> ReactlintError:
    """Return the error to raise for a settings file that does not parse at that line."""
    line = "".join(text.split("\n")[line_number - 1 : line_number])
    return (TemplateSettings if PLACEHOLDER.search(line) else ReactlintError)(message)


class Store(NamedTuple):
    """One store for `query-after-write`. docs/stores.md describes each key."""

    name: str = ""
    clients: Names = ()
    writes: Names = ()
    lagged_reads: Names = ()
    direct_reads: Names = ()
    barriers: Names = ()
    item_keys: Names = ()
    handles: Names = ()
    partition_keys: Names = ()
    option_keys: Names = ("*",)
    consistent_when: Names = ()
    lagged_only_after: Names = ()
    mocked_by: Names = ()
    advice: str = ""

    @staticmethod
    def all_in(path: str) -> "tuple[Store, ...]":
        """Return the `[[stores]]` of a TOML file."""
        return _read_stores(path, read_toml(path).get("stores"))


class Settings(NamedTuple):
    file: str = ""
    select: Names | None = None
    extend_select: Names = ()
    ignore: Names = ()
    per_file_ignores: tuple[tuple[str, Names], ...] = ()
    include: Names = ()
    exclude: Names = ()
    baseline: str = ""
    environment: str | bool = True
    source_roots: Names = ()
    library_paths: Names = ()
    plugins: Names = ()
    async_assertions: Names = ()
    sleep_functions: Names = ()
    wait_helpers: str = ""
    core_services: Names = ()
    live_streams: Names = ()
    change_feeds: Names = ()
    consistent_stores: Names = ()
    guess_stores: bool = True
    stores: tuple[Store, ...] = ()

    def locate(self, path: str) -> str:
        """Return a path from the settings file, resolved against that file's folder."""
        return os.path.normpath(os.path.join(os.path.dirname(self.file), path))


class Options(NamedTuple):
    """The choices for one run. The fields match the command line's options."""

    select: Names | None = None
    extend_select: Names = ()
    ignore: Names = ()
    config: str | None = None
    isolated: bool = False
    environment: str | bool | None = None
    """A path, False for none, or True for the usual places. None leaves it to the settings."""
    force_exclude: bool = False
    cache: bool = True
    jobs: int | None = None
    fix: bool = False
    unsafe_fixes: bool = False
    diff: bool = False
    baseline: str | None = None
    use_baseline: bool = True
    write_baseline: bool = False
    prune_baseline: bool = False
    changed_since: str | None = None
    errors_only: bool = False
    show_limits: bool = False
    load_plugins: bool = True
    screen: bool = True
    """If False, every statement is parsed and shown to every rule. The findings are the same."""
    mirror: str = ""
    """The folder that holds a copy of the merge base. Only `changed_since` sets this."""


def read_toml(path: str) -> dict[str, Any]:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return tomli.loads(file.read())
    except OSError as error:
        raise ReactlintError(f"{path}: cannot read the file: {error.strerror}") from error
    except tomli.TOMLDecodeError as error:
        raise syntax_error(f"{path}: not valid TOML: {error}", error.doc, error.lineno) from error
    except (UnicodeError, RecursionError) as error:
        raise ReactlintError(f"{path}: not valid TOML: {error}") from error


def table_at(document: Any, *keys: str) -> Any:
    """Return the value under these nested keys, or None."""
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def load_settings(path: str, document: Mapping[str, Any]) -> Settings | None:
    """Return a file's settings, or None for a `pyproject.toml` without `[tool.reactlint]`."""
    table = table_at(document, "tool", "reactlint")
    if table is None:
        if os.path.basename(path) == "pyproject.toml":
            return None
        table = document
    defaults = Settings()._asdict()
    del defaults["file"]
    return Settings(path, **_read_table(path, "tool.reactlint", table, defaults))


def _read_stores(path: str, tables: object) -> tuple[Store, ...]:
    if not isinstance(tables, list):
        raise _wrong_type(path, "stores", "a list of tables, written `[[stores]]`", tables)
    stores = tuple(
        Store(**_read_table(path, "stores", table, Store()._asdict())) for table in tables
    )
    for store in stores:
        if not store.clients:
            raise ReactlintError(f"{path}: the store `{store.name}` needs `clients`")
    return stores


def _read_table(path: str, name: str, table: object, defaults: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise _wrong_type(path, name, "a table", table)
    fields = {field.replace("_", "-"): field for field in defaults}
    for key in table:
        if key not in fields:
            raise ReactlintError(f"{path}: unknown key `{key}`{did_you_mean(key, fields)}")
    return {
        fields[key]: _read_value(path, key, value, defaults[fields[key]])
        for key, value in table.items()
    }


def _read_value(path: str, key: str, value: object, default: object) -> object:
    if key == "stores":
        return _read_stores(path, value)
    if isinstance(value, str) and "\0" in value:
        raise _wrong_type(path, key, "text without a NUL character", value)
    if key == "wait-helpers" and not all(map(str.isidentifier, str(value).split("."))):
        raise _wrong_type(path, key, 'a module\'s dotted name, such as "tests.waits"', value)
    if key == "per-file-ignores":
        if not isinstance(value, dict):
            raise _wrong_type(path, key, "a table from file patterns to rules", value)
        return tuple(
            (pattern, _read_value(path, f"{key}.{pattern}", rules, ()))
            for pattern, rules in value.items()
        )
    if key == "environment":
        if value == "" or not isinstance(value, bool | str):
            raise _wrong_type(path, key, "a path, or false", value)
        return value
    if isinstance(default, bool | str):
        if type(value) is not type(default):
            raise _wrong_type(path, key, "a string" if default == "" else "true or false", value)
        return value
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise _wrong_type(path, key, "a list of strings", value)
    return tuple(value)


def _wrong_type(path: str, key: str, expected: str, value: object) -> ReactlintError:
    return ReactlintError(f"{path}: `{key}` must be {expected}, not {value!r}")
