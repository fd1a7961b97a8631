"""Lint one source. The command line, the server and the Python API all come through here."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from reactlint.analysis.async_names import async_names_in_reach
from reactlint.analysis.sleeps import sleep_words
from reactlint.authoring.rule import Rule
from reactlint.base.files import UnreadableSource, decode
from reactlint.base.findings import FileResult, unreadable_file
from reactlint.base.inputs import Dependency, KnownAnswers
from reactlint.base.query import Gap, Limit
from reactlint.config.layout import Layout, Layouts
from reactlint.config.project import Project
from reactlint.config.settings import Options
from reactlint.engine.catalogue import Catalogue
from reactlint.engine.walker import Walker
from reactlint.inference.modules import module_at
from reactlint.syntax.outline import read_module

_RECURSION_LIMIT = 12_000
_MAX_PROJECTS = 2
_MAX_PROJECT_SIZE = 40_000_000
_SIZE_WORTH_COLLECTING = 6_000_000
_OBJECTS_BEFORE_COLLECTING = 2_000_000


class Engine:
    """Keeps what it has read of other modules from one source to the next."""

    def __init__(
        self,
        options: Options,
        layouts: Layouts | None = None,
        known_answers: KnownAnswers | None = None,
    ) -> None:
        self._known_answers = {} if known_answers is None else known_answers
        self.options = options
        self.layouts = layouts or Layouts(options)
        self.catalogue = cache(lambda settings: Catalogue(settings, options.load_plugins))
        # Only the cache, `--changed-since` and a new baseline ask what a finding rests on.
        self._records_dependencies = any(
            (options.cache, options.changed_since, options.write_baseline)
        )
        self._projects: dict[Layout, Project] = {}
        self._dropped_size = self._most_for_one_file = 0
        self._collects_each_file = False
        self.needed_sleeps: frozenset[tuple[str, int]] = frozenset()
        """For `Project.needed_sleeps`. Findings that rest on it must not be cached."""

    def __reduce__(self) -> tuple[type["Engine"], tuple[Options, None, KnownAnswers]]:
        """Pickle only what a spawned worker needs to make an engine of its own."""
        return Engine, (self.options, None, self._known_answers)

    def rules_for(self, path: str) -> list[Rule]:
        layout = self.layouts.of(path)
        return self.catalogue(layout.settings).enabled(self.options, layout, path)

    def dependencies_of(self, path: str) -> list[Dependency]:
        """Return what was read for the last result, which must be that of this path."""
        layout = self.layouts.of(path)
        project = self._projects[layout]
        for key in self.catalogue(layout.settings).plugin_inputs:
            project.depend_on(key)
        return project.ledger.consulted(Dependency)

    def lint_bytes(self, path: str, data: bytes) -> FileResult:
        try:
            text, _ = decode(data)
        except UnreadableSource as error:
            return unreadable_file(path, str(error))
        return self.lint_text(path, text)

    def lint_text(self, path: str, text: str) -> FileResult:
        """Return the result for a text. `path` is absolute, and the file need not exist."""
        rules = self.rules_for(path)
        project = self._project(self.layouts.of(path))
        project.ledger.start_afresh()
        size_before = project.size
        project.needed_sleeps = self.needed_sleeps
        try:
            with room_to_recurse():
                module = read_module(path, text.removeprefix("\ufeff"), project)
                walker = Walker(module, rules, self.catalogue(project.settings))
                result = walker.run(self.options.screen)
        except Exception as error:
            return FileResult(path, errors=(f"internal error: {type(error).__name__}: {error}",))
        self._most_for_one_file = max(self._most_for_one_file, project.size - size_before)
        # The file's own gaps are findings; a quoted annotation has no path.
        gaps = (gap for gap in project.ledger.consulted(Gap) if gap.path not in (path, ""))
        return result._replace(
            notes=tuple(map(str, sorted(gaps))),
            limits=tuple(map(str, sorted(project.ledger.consulted(Limit)))),
        )

    def read_imports_of(self, path: str) -> None:
        """Outline the modules that a file reaches, so that workers forked later all share them."""
        project = self._project(self.layouts.of(path))
        project.ledger.start_afresh()
        # An error shows again, and is reported, when the file is linted.
        with room_to_recurse(), suppress(Exception):
            if module := module_at(project, path):
                async_names_in_reach(module)
                sleep_words(module)

    def forget_changed_projects(self) -> None:
        """Drop what was read of each project in which a file has changed since."""
        for layout, project in list(self._projects.items()):
            if not project.inputs.are_current():
                self._dropped_size += self._projects.pop(layout).size

    def _project(self, layout: Layout) -> Project:
        project = self._projects.pop(layout, None)
        # The budget is on top of what one file needs, or every file would read all that again.
        if project and project.size > _MAX_PROJECT_SIZE + self._most_for_one_file:
            self._dropped_size, project = self._dropped_size + project.size, None
        project = project or Project(layout, self._known_answers, self._records_dependencies)
        self._projects[layout] = project
        if len(self._projects) > _MAX_PROJECTS:
            self._dropped_size += self._projects.pop(next(iter(self._projects))).size
        self._collect_garbage()
        return project

    def _collect_garbage(self) -> None:
        """Free dropped modules, which are full of cycles. The command line collects only here."""
        if self._dropped_size > _SIZE_WORTH_COLLECTING:
            gc.collect()
            self._dropped_size, self._collects_each_file = 0, True
        elif self._collects_each_file or gc.get_count()[0] > _OBJECTS_BEFORE_COLLECTING:
            self._collects_each_file = True  # A small run ends before it gets here.
            gc.collect(0)  # The youngest generation holds little but the module just linted.


@contextmanager
def room_to_recurse() -> Iterator[None]:
    """Raise the recursion limit, because libcst and the model follow long chains recursively."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
