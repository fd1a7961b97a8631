"""Caches the findings of earlier runs. An entry that is in any doubt counts as a miss."""

from __future__ import annotations

import json
import os
import sys
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from reactlint.base.files import UnreadableSource, read_bytes
from reactlint.base.findings import FileResult, Finding, unreadable_file
from reactlint.base.inputs import Dependency, Inputs, KnownAnswers, digest
from reactlint.config.layout import Layout
from reactlint.config.settings import Options
from reactlint.engine.plugins import advertised_entry_points
from reactlint.run.cache_file import DAMAGE, CacheFile
from reactlint.run.revalidation import Revalidator

if TYPE_CHECKING:
    from reactlint.engine.linter import Engine

FOLDER = ".reactlint_cache"


@cache
def _code_digest() -> str:
    """Return a digest of reactlint's code and tables, and of Python, libcst and the plugins."""
    parts = [sys.version, *advertised_entry_points()]
    files = [parser.origin] if (parser := find_spec("libcst")) and parser.origin else []
    for package in ("reactlint", "reactlint.rules"):
        spec = find_spec(package)
        for top in list(spec.submodule_search_locations or ())[:1] if spec else ():
            for folder, _, names in sorted(os.walk(top)):
                sources = sorted(name for name in names if name.endswith((".py", ".toml")))
                files += [os.path.join(folder, name) for name in sources]
    stamps = [(stat.st_mtime_ns, stat.st_size) for stat in map(os.stat, files)]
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
        self._options = options
        self._inputs, self._revalidator = Inputs(), Revalidator(read_bytes)
        self._files: dict[str, CacheFile] = {}
        self._context = cache(lambda layout: digest(ascii((layout, self._choices)).encode()))

    def load(self, layout: Layout, path: str) -> FileResult | None:
        """Return a file's earlier result, if nothing that was read for it has changed."""
        file = self._file(layout)
        if not os.path.isfile(path):
            return None
        try:
            body = file.get(path, self._cache_key(layout, self._inputs.digest_of(path)))
            if body is None:
                return None
            rows, checked, notes, limits, unread = json.loads(body)
            result = FileResult(
                path,
                tuple(map(Finding.from_json, rows)),
                checked=frozenset(checked),
                notes=tuple(notes),
                limits=tuple(limits),
                unread=tuple(unread),
            )
        except DAMAGE:
            return None
        if self._needs_dependencies(result):
            return result._replace(dependencies=tuple(file.dependencies_of(path)))
        return result

    def known_answers(self) -> KnownAnswers:
        """Return what earlier runs learnt about the modules of the projects loaded so far."""
        return {
            (content, question, argument): answer
            for file in self._files.values()
            for _, content, question, argument, answer in file.dependencies.items
        }

    def lint(self, engine: Engine, path: str) -> FileResult:
        """Lint a file afresh, and return the result with what `keep` needs."""
        try:
            data = read_bytes(path)
        except UnreadableSource as error:
            return unreadable_file(path, str(error))
        result = engine.lint_bytes(path, data)
        if not result.checked or result.errors:
            return result
        if self._options.cache:
            result = result._replace(
                cache_key=self._cache_key(engine.layouts.of(path), digest(data))
            )
        if self._options.cache or self._needs_dependencies(result):
            result = result._replace(dependencies=tuple(engine.dependencies_of(path)))
        return result

    def keep(self, layout: Layout, result: FileResult) -> FileResult:
        """Store a result of `lint`, and return it without what only the cache needs."""
        if result.cache_key:
            parts = [result.findings, sorted(result.checked), result.notes, result.limits]
            body = json.dumps([*parts, result.unread])
            self._file(layout).put(result.path, result.cache_key, result.dependencies or (), body)
        dependencies = result.dependencies if self._needs_dependencies(result) else None
        return result._replace(cache_key="", dependencies=dependencies)

    def save(self) -> None:
        for file in self._files.values():
            file.save()

    def _needs_dependencies(self, result: FileResult) -> bool:
        """Return True if the rest of the run needs this result's dependencies."""
        options = self._options
        return bool(result.findings and (options.changed_since or options.write_baseline))

    def _file(self, layout: Layout) -> CacheFile:
        if layout.root not in self._files:
            folder = os.environ.get("REACTLINT_CACHE_DIR") or os.path.join(layout.root, FOLDER)
            path = os.path.join(folder, f"{digest(os.fsencode(layout.root))[:16]}.json")
            self._files[layout.root] = CacheFile(path, _code_digest(), self._renew)
        return self._files[layout.root]

    def _renew(self, dependency: Dependency) -> Dependency | None:
        """Return a dependency updated for the current files, or None if it no longer holds."""
        if self._inputs.digest_of(dependency.path) == dependency.content:
            return dependency
        return self._revalidator.renewed(dependency)

    def _cache_key(self, layout: Layout, content: str) -> str:
        return digest(f"{self._context(layout)} {content}".encode())
