"""Findings of earlier runs. Any doubt about an entry is a miss."""

from __future__ import annotations

import json
import os
import sys
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from reactlint.base.files import UnreadableSource, read_bytes
from reactlint.base.findings import FileResult, Finding, unreadable_file
from reactlint.base.inputs import Inputs, digest
from reactlint.config.layout import Layout
from reactlint.config.settings import Options
from reactlint.engine.plugins import advertised_entry_points
from reactlint.run.cache_file import DAMAGE, CacheFile, Entry

if TYPE_CHECKING:
    from reactlint.engine.linter import Engine

FOLDER = ".reactlint_cache"


@cache
def _code_digest() -> str:
    """Of reactlint's own code and tables, and of what is installed around it."""
    parts = [sys.version, *advertised_entry_points()]
    files = [parser.origin] if (parser := find_spec("libcst")) and parser.origin else []
    for package in ("reactlint", "reactlint.rules"):
        spec = find_spec(package)
        for top in list(spec.submodule_search_locations or ())[:1] if spec else ():
            for folder, _, names in sorted(os.walk(top)):
                sources = sorted(name for name in names if name.endswith((".py", ".toml")))
                files += [os.path.join(folder, name) for name in sources]
    stamps = [(it.st_mtime_ns, it.st_size) for it in map(os.stat, files)]
    return digest(ascii((parts, files, stamps)).encode())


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
        self._files: dict[str, CacheFile] = {}
        self._context = cache(lambda layout: ascii((_code_digest(), layout, self._choices)))

    def load(self, layout: Layout, path: str) -> FileResult | None:
        entry = self._file(_file_path(layout, path)).get(path)
        if entry is None or not os.path.isfile(path):
            return None
        try:
            content = self._inputs.digest_of(path)
            if entry.seal != self._seal(layout, path, content, entry, self._inputs):
                return None
            rows, notes, limits, unread = json.loads(entry.body)
        except DAMAGE:
            return None
        return FileResult(
            path,
            tuple(map(Finding.from_json, rows)),
            checked=frozenset(entry.checked),
            notes=tuple(notes),
            limits=tuple(limits),
            unread=tuple(unread),
            rests_on=tuple(entry.inputs),
        )

    def lint(self, engine: Engine, path: str) -> FileResult:
        """Lint a file afresh. A whole result is sealed with its inputs as this process saw them."""
        try:
            data = read_bytes(path)
        except UnreadableSource as error:
            return unreadable_file(path, str(error))
        result = engine.lint_bytes(path, data)
        options = engine.options
        needs_inputs = options.cache or options.changed_since or options.write_baseline
        if not result.checked or result.errors or not needs_inputs:
            return result
        keys, inputs = engine.inputs_of(path)
        result = result._replace(rests_on=tuple(sorted(set(keys))))
        if not options.cache or inputs.changed_while_reading:
            return result
        seal = self._seal(engine.layouts.of(path), path, digest(data), _entry_of(result), inputs)
        return result._replace(seal=seal)

    def keep(self, layout: Layout, result: FileResult) -> None:
        if result.seal:
            self._file(_file_path(layout, result.path)).put(result.path, _entry_of(result))

    def save(self) -> None:
        for file in self._files.values():
            file.save()

    def _file(self, path: str) -> CacheFile:
        if path not in self._files:
            self._files[path] = CacheFile(path)
        return self._files[path]

    def _seal(self, layout: Layout, path: str, content: str, entry: Entry, inputs: Inputs) -> str:
        seen = map(inputs.digest_of, entry.inputs)
        parts = [self._context(layout), path, content, *entry.inputs, *seen, *entry.checked]
        return digest(os.fsencode("\0".join([*parts, entry.body])))


def _entry_of(result: FileResult) -> Entry:
    body = json.dumps([result.findings, result.notes, result.limits, result.unread])
    return Entry(result.seal, list(result.rests_on or ()), sorted(result.checked), body)


def _file_path(layout: Layout, path: str) -> str:
    """One of sixteen for each project, so that a hook reads and writes only a part."""
    folder = os.environ.get("REACTLINT_CACHE_DIR") or os.path.join(layout.root, FOLDER)
    project, part = digest(os.fsencode(layout.root))[:8], digest(os.fsencode(path))[0]
    return os.path.join(folder, f"{project}-{part}.json")
