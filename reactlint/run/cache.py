"""Findings of earlier runs, one JSON file for each source. Any doubt about an entry is a miss."""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from reactlint.base.files import UnreadableSource, read_bytes, write_atomically
from reactlint.base.findings import FileResult, Finding, unreadable_file
from reactlint.base.inputs import Inputs, digest
from reactlint.config.layout import Layout
from reactlint.config.settings import Options
from reactlint.engine.plugins import advertised_entry_points

if TYPE_CHECKING:
    from reactlint.engine.linter import Engine

FOLDER = ".reactlint_cache"


@cache
def _code_digest() -> str:
    """Of reactlint's own code and tables, and of what is installed around it."""
    parts = [sys.version, *advertised_entry_points()]
    if (parser := find_spec("libcst")) and parser.origin:
        parts.append(str(os.stat(parser.origin).st_mtime_ns))
    inputs = Inputs()
    for package in ("reactlint", "reactlint.rules"):
        spec = find_spec(package)
        for top in list(spec.submodule_search_locations or ())[:1] if spec else ():
            for folder, _, names in sorted(os.walk(top)):
                sources = sorted(name for name in names if name.endswith((".py", ".toml")))
                parts += [inputs.digest_of(os.path.join(folder, name)) for name in sources]
    return digest(ascii(parts).encode())


class Cache:
    def __init__(self, options: Options) -> None:
        self._choices = (
            options.select,
            options.extend_select,
            options.ignore,
            options.load_plugins,
            options.screen,
        )
        self._inputs = Inputs()
        self._context = cache(lambda layout: ascii((_code_digest(), layout, self._choices)))

    def load(self, layout: Layout, path: str) -> FileResult | None:
        try:
            with open(_entry_path(layout, path), "rb") as file:
                seal, _, body = file.read().partition(b"\n")
            keys, checked, rows, notes, limits, unread = json.loads(body)
            content = self._inputs.digest_of(path)
            if seal == self._seal(
                layout, path, content, keys, self._inputs, body
            ) and os.path.isfile(path):
                return FileResult(
                    path,
                    tuple(map(Finding.from_json, rows)),
                    checked=frozenset(checked),
                    notes=tuple(notes),
                    limits=tuple(limits),
                    unread=tuple(unread),
                    rests_on=tuple(keys),
                )
        except (OSError, ValueError, TypeError, AttributeError, RecursionError):
            pass
        return None

    def lint(self, engine: Engine, path: str) -> FileResult:
        """Lint a file afresh, and keep the result if it is whole."""
        try:
            data = read_bytes(path)
        except UnreadableSource as error:
            return unreadable_file(path, str(error))
        result = engine.lint_bytes(path, data)
        if not result.checked or result.errors:
            return result
        keys, inputs = engine.inputs_of(path)
        if engine.options.cache:
            self._store(engine.layouts.of(path), data, result, keys, inputs)
        return result._replace(rests_on=tuple(keys))

    def _store(
        self, layout: Layout, data: bytes, result: FileResult, keys: list[str], inputs: Inputs
    ) -> None:
        """`keys` are the files and folders that the result rests on, as `inputs` saw them."""
        if inputs.changed_while_reading:
            return
        remarks = (result.notes, result.limits, result.unread)
        body = json.dumps([keys, sorted(result.checked), result.findings, *remarks]).encode()
        seal = self._seal(layout, result.path, digest(data), keys, inputs, body)
        path = _entry_path(layout, result.path)
        with suppress(OSError):
            ignore_file = os.path.join(os.path.dirname(path), ".gitignore")
            if not os.path.exists(ignore_file):
                os.makedirs(os.path.dirname(path), exist_ok=True)
                write_atomically(ignore_file, b"*\n", follow_symlinks=False)
            write_atomically(path, seal + b"\n" + body, follow_symlinks=False)

    def _seal(
        self, layout: Layout, path: str, content: str, keys: list[str], inputs: Inputs, body: bytes
    ) -> bytes:
        parts = [self._context(layout), ascii(path), content, *map(inputs.digest_of, keys)]
        return digest("\0".join(parts).encode() + body).encode()


def _entry_path(layout: Layout, path: str) -> str:
    folder = os.environ.get("REACTLINT_CACHE_DIR") or os.path.join(layout.root, FOLDER)
    return os.path.join(folder, digest(os.fsencode(path)))
