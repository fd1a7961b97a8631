"""Find and read the other modules of a project, on demand.

A module's *stem* is its path without `.py` or `/__init__.py`.
"""

import os
from collections.abc import Iterator

from reactlint.base.files import UnreadableSource, decode
from reactlint.base.query import query
from reactlint.config.layout import PROJECT_FILES, upward
from reactlint.config.project import Project
from reactlint.inference import libraries
from reactlint.syntax.outline import read_module
from reactlint.syntax.tree import Module

Stems = tuple[str, ...]

_SOURCE_FOLDERS = ("src", "lib")


@query()
def module_at(project: Project, path: str) -> Module | None:
    try:
        return read_module(path, decode(project.read(path))[0], project, folded=True)
    except UnreadableSource:
        return None


@query()
def file_of(project: Project, stem: str) -> str | None:
    """A stub wins over the source that it describes."""
    folder, name = os.path.split(stem)
    beside = project.listing(folder)
    if f"{name}/" in beside:
        for file in ("__init__.pyi", "__init__.py"):
            if file in project.listing(stem):
                return os.path.join(stem, file)
    return next((stem + suffix for suffix in (".pyi", ".py") if name + suffix in beside), None)


def submodule(project: Project, stems: Stems, name: str) -> Stems:
    """One stem for a module or package; one for each part of a namespace package."""
    parts = []
    for parent in stems:
        names = project.listing(parent)
        if f"{name}/" in names or f"{name}.py" in names or f"{name}.pyi" in names:
            stem = os.path.join(parent, name)
            if file_of(project, stem):
                return (stem,)
            parts.append(stem)
    return tuple(parts)


def locate(importer: Module, dotted_name: str, level: int = 0) -> Stems:
    """The stems of an imported module; none for a library's or a missing one."""
    stems = _locate(importer.project, importer.folder, dotted_name, level)
    # `import yarl` in a helper named yarl.py means the library.
    return () if stems and not level and stems[0] + ".py" == importer.path else stems


@query()
def _locate(project: Project, folder: str, dotted_name: str, level: int) -> Stems:
    names = dotted_name.split(".") if dotted_name else []
    if level:
        stems: Stems = (os.path.normpath(os.path.join(folder, *[".."] * (level - 1))),)
    else:
        stems = _top_level(project, _import_base(project, folder), names.pop(0)) if names else ()
    for name in names:
        stems = submodule(project, stems, name)
    return stems


@query()
def _top_level(project: Project, base: str, name: str) -> Stems:
    if libraries.is_always_external(name):
        return ()
    stems = submodule(project, _roots(project, base), name)
    if stems and file_of(project, stems[0]):
        return stems
    if libraries.is_described(name):
        return ()
    members = submodule(project, _member_roots(project), name)
    installed = submodule(project, _located(project, project.settings.library_paths), name)
    found = (*stems, *members, *installed)
    return next(((stem,) for stem in found if file_of(project, stem)), found)


@query()
def _import_base(project: Project, folder: str) -> str:
    """The folder that pytest puts on `sys.path` for a file: the first that is no package."""
    return next((at for at in upward(folder) if not _is_package(project, at)), folder)


def _is_package(project: Project, folder: str) -> bool:
    return not project.listing(folder).isdisjoint(("__init__.py", "__init__.pyi"))


def _located(project: Project, paths: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(project.settings.locate, paths))


@query()
def _roots(project: Project, base: str) -> tuple[str, ...]:
    layout = project.layout
    inside = os.path.join(base, "").startswith(os.path.join(layout.workspace, ""))
    above = [*(upward(base, layout.workspace) if inside else [base]), layout.root]
    configured = [os.path.join(layout.pytest.folder, path) for path in layout.pytest.pythonpath]
    roots = [*_located(project, project.settings.source_roots), *map(os.path.normpath, configured)]
    for folder in above:
        roots += _source_folders(project, folder)
    return tuple(dict.fromkeys(roots))


def _source_folders(project: Project, folder: str) -> list[str]:
    if _is_package(project, folder) and folder != project.layout.root:
        return []
    names = project.listing(folder)
    return [folder, *(os.path.join(folder, it) for it in _SOURCE_FOLDERS if f"{it}/" in names)]


@query()
def _member_roots(project: Project) -> tuple[str, ...]:
    """The other projects of a monorepo."""
    roots = []
    for folder in _subfolders(project, project.layout.workspace):
        is_project = not PROJECT_FILES.isdisjoint(project.listing(folder))
        for member in [folder] if is_project else _subfolders(project, folder):
            if not PROJECT_FILES.isdisjoint(project.listing(member)):
                roots += _source_folders(project, member)
    return tuple(roots)


def _subfolders(project: Project, folder: str) -> Iterator[str]:
    for name in sorted(name for name in project.listing(folder) if name.endswith("/")):
        path = os.path.join(folder, name[:-1])
        if not project.layout.skips_folder(path) and not _is_package(project, path):
            yield path


@query()
def module_name(project: Project, path: str) -> str:
    base = _import_base(project, os.path.dirname(path))
    if not project.is_test_code(path):
        # Folders between a source root and the first package are a namespace package.
        configured = _located(project, project.settings.source_roots)
        roots = [*_source_folders(project, project.layout.root), *configured]
        above = [root for root in roots if base.startswith(os.path.join(root, ""))]
        if base not in roots and above and project.listing(base).isdisjoint(PROJECT_FILES):
            base = max(above, key=len)
    stem = os.path.splitext(path)[0].removesuffix(os.sep + "__init__")
    return stem.removeprefix(os.path.join(base, "")).replace(os.sep, ".")


@query()
def conftests_of(module: Module) -> list[Module]:
    """The `conftest.py` files above a module, nearest first."""
    project = module.project
    folders = upward(module.folder, project.layout.workspace)
    paths = [
        os.path.join(at, "conftest.py") for at in folders if "conftest.py" in project.listing(at)
    ]
    return [it for path in paths if path != module.path and (it := module_at(project, path))]
