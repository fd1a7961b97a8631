"""Find and read the other modules of a project, on demand."""

import os
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

from reactlint.base.files import UnreadableSource, decode
from reactlint.base.inputs import Inputs
from reactlint.base.memo import Memo
from reactlint.config.layout import PROJECT_FILES, Layout, upward
from reactlint.inference import library
from reactlint.syntax.tree import Module

T = TypeVar("T")

_SOURCE_FOLDERS = ("src", "lib")
_MAX_MEMBER_FOLDERS = 200


class Project:
    """A module's *stem* is its path without `.py` or `/__init__.py`."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.settings = layout, layout.settings
        self.inputs, self.memo = Inputs(), Memo()
        self.is_test_code = cache(layout.is_test_code)
        self._answers: dict[object, Any] = {}
        self._modules: dict[str, Module | None] = {}

    def recall(self, fallback: T, work: Callable[..., T], *args: object) -> T:
        return self.memo.recall(self._answers, (work, args), fallback, work, *args)

    def listing(self, folder: str) -> frozenset[str]:
        key = folder if folder.endswith(os.sep) else folder + os.sep
        self.memo.consult(key)
        return self.inputs.listing(key)

    def read(self, path: str) -> bytes:
        self.memo.consult(path)
        return self.inputs.read(path)

    def module_at(self, path: str) -> Module | None:
        self.memo.consult(path)
        if path not in self._modules:
            try:
                self._modules[path] = Module(path, decode(self.read(path))[0], self, folded=True)
            except UnreadableSource:
                self._modules[path] = None
        return self._modules[path]

    @property
    def size(self) -> int:
        """Roughly how much source is held in memory."""
        return self.inputs.bytes_read

    def file_of(self, stem: str) -> str | None:
        """A stub wins over the source that it describes."""
        folder, name = os.path.split(stem)
        beside = self.listing(folder)
        if f"{name}/" in beside:
            for file in ("__init__.pyi", "__init__.py"):
                if file in self.listing(stem):
                    return os.path.join(stem, file)
        return next((stem + suffix for suffix in (".pyi", ".py") if name + suffix in beside), None)

    def submodule(self, stems: tuple[str, ...], name: str) -> tuple[str, ...]:
        """One stem for a module or package; one for each part of a namespace package."""
        parts = []
        for parent in stems:
            names = self.listing(parent)
            is_folder = f"{name}/" in names
            if is_folder or f"{name}.py" in names or f"{name}.pyi" in names:
                stem = os.path.join(parent, name)
                if self.file_of(stem):
                    return (stem,)
                parts.append(stem)
        return tuple(parts)

    def locate(self, importer: str, dotted_name: str, level: int = 0) -> tuple[str, ...]:
        """The stems of an imported module; none for a library's or a missing one."""
        stems: tuple[str, ...]
        folder = os.path.dirname(importer)
        stems = self.recall((), self._locate, folder, dotted_name, level)
        # `import yarl` in a helper named yarl.py means the library.
        return () if stems and not level and stems[0] + ".py" == importer else stems

    def _locate(self, folder: str, dotted_name: str, level: int) -> tuple[str, ...]:
        names = dotted_name.split(".") if dotted_name else []
        if level:
            stems: tuple[str, ...] = (
                os.path.normpath(os.path.join(folder, *[".."] * (level - 1))),
            )
        else:
            stems = self.recall((), self._top_level, self._import_base(folder), names.pop(0))
        for name in names:
            stems = self.submodule(stems, name)
        return stems

    def _top_level(self, base: str, name: str) -> tuple[str, ...]:
        if library.is_always_external(name):
            return ()
        stems = self.submodule(self.recall((), self._roots, base), name)
        if stems and self.file_of(stems[0]):
            return stems
        if library.is_described(name):
            return ()
        members = self.submodule(self.recall((), self._member_roots), name)
        installed = self.submodule(self._located(self.settings.library_paths), name)
        found = (*stems, *members, *installed)
        return next(((stem,) for stem in found if self.file_of(stem)), found)

    def _import_base(self, folder: str) -> str:
        """The folder that pytest puts on `sys.path` for a file: the first that is no package."""
        return next((at for at in upward(folder) if not self._is_package(at)), folder)

    def _is_package(self, folder: str) -> bool:
        return not self.listing(folder).isdisjoint(("__init__.py", "__init__.pyi"))

    def _located(self, paths: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(self.settings.locate, paths))

    def _roots(self, base: str) -> tuple[str, ...]:
        layout = self.layout
        inside = os.path.join(base, "").startswith(os.path.join(layout.workspace, ""))
        above = [*(upward(base, layout.workspace) if inside else [base]), layout.root]
        configured = [os.path.join(layout.pytest.folder, path) for path in layout.pytest.pythonpath]
        roots = [*self._located(self.settings.source_roots), *map(os.path.normpath, configured)]
        for folder in above:
            roots += self._source_folders(folder)
        return tuple(dict.fromkeys(roots))

    def _source_folders(self, folder: str) -> list[str]:
        if self._is_package(folder) and folder != self.layout.root:
            return []
        names = self.listing(folder)
        return [folder, *(os.path.join(folder, n) for n in _SOURCE_FOLDERS if f"{n}/" in names)]

    def _member_roots(self) -> tuple[str, ...]:
        """The other projects of a monorepo."""
        roots = []
        for folder in self._subfolders(self.layout.workspace):
            is_project = not PROJECT_FILES.isdisjoint(self.listing(folder))
            for member in [folder] if is_project else self._subfolders(folder):
                if not PROJECT_FILES.isdisjoint(self.listing(member)):
                    roots += self._source_folders(member)
        return tuple(roots)

    def _subfolders(self, folder: str) -> Iterator[str]:
        names = sorted(name for name in self.listing(folder) if name.endswith("/"))
        for name in names[:_MAX_MEMBER_FOLDERS]:
            path = os.path.join(folder, name[:-1])
            if not self.layout.skips_folder(path) and not self._is_package(path):
                yield path

    def dotted_name(self, path: str) -> str:
        return self.recall("", self._dotted_name, path)

    def _dotted_name(self, path: str) -> str:
        base = self._import_base(os.path.dirname(path))
        if not self.is_test_code(path):
            # Folders between a source root and the first package are a namespace package.
            layout = self.layout
            roots = [*self._source_folders(layout.root), *self._located(self.settings.source_roots)]
            above = [root for root in roots if base.startswith(os.path.join(root, ""))]
            if base not in roots and above and self.listing(base).isdisjoint(PROJECT_FILES):
                base = max(above, key=len)
        stem = os.path.splitext(path)[0].removesuffix(os.sep + "__init__")
        return stem.removeprefix(os.path.join(base, "")).replace(os.sep, ".")

    def conftest_paths(self, path: str) -> list[str]:
        """Nearest first."""
        folders = upward(os.path.dirname(path), self.layout.workspace)
        found = [at for at in folders if "conftest.py" in self.listing(at)]
        return [file for at in found if (file := os.path.join(at, "conftest.py")) != path]
