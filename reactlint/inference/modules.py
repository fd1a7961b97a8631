"""Finds and reads the other modules of a project and of its environment, on demand.

A module's *stem* is its path without `.py` or `/__init__.py`.
"""

import os
from collections.abc import Iterable, Iterator
from itertools import chain

from reactlint.base.files import UnreadableSource, decode, stem_of
from reactlint.base.inputs import Dependency
from reactlint.base.query import Gap, query
from reactlint.config.environment import STUBS
from reactlint.config.layout import PROJECT_FILES, upward
from reactlint.config.project import Project
from reactlint.inference import libraries
from reactlint.syntax.questions import ImportedModule, first_damage
from reactlint.syntax.tree import Module

Stems = tuple[str, ...]

_SOURCE_FOLDERS = ("src", "lib")


@query()
def module_at(project: Project, path: str) -> Module | None:
    """Return the module at a path, or None if the file cannot be read."""
    data, content = project.inputs.read(path)
    try:
        if path in project.inputs.problems:
            raise UnreadableSource(project.inputs.problems[path])
        module = ImportedModule(path, decode(data)[0], project, content)
    except UnreadableSource as error:
        project.record(Dependency(path, content))
        project.ledger.consult(Gap(path, 0, str(error)))
        return None
    if damage := first_damage(module):
        project.ledger.consult(Gap(path, *damage))
    return module


@query()
def file_of(project: Project, stem: str) -> str | None:
    """Return the file for a stem, or None. A stub is preferred to the source that it describes."""
    folder, name = os.path.split(stem)
    beside = project.listing(folder)
    if f"{name}/" in beside:
        for file in ("__init__.pyi", "__init__.py"):
            if file in project.listing(stem):
                return os.path.join(stem, file)
    return next((stem + suffix for suffix in (".pyi", ".py") if name + suffix in beside), None)


@query()
def submodule(project: Project, stems: Stems, name: str) -> Stems:
    """Return the stems of a submodule. A namespace package has one for each of its parts."""
    mapped = _mapped_below(project, stems, name)
    return _chosen(project, dict.fromkeys([*_candidates(project, stems, name), *mapped]))


def _candidates(project: Project, folders: Iterable[str], name: str) -> Iterator[str]:
    for folder in folders:
        if not project.listing(folder).isdisjoint((f"{name}/", f"{name}.py", f"{name}.pyi")):
            yield os.path.join(folder, name)


def _chosen(project: Project, candidates: Iterable[str]) -> Stems:
    """Return the stems that an import uses, in order.

    A stub package may leave modules out, so the package that it describes is listed after it.
    """
    stubs, parts = [], []
    for stem in candidates:
        if not file_of(project, stem):
            parts.append(stem)
        elif f"{STUBS}{os.sep}" in stem + os.sep and project.is_installed(stem):
            stubs.append(stem)
        else:
            return (*stubs, stem)
    return (*stubs, *parts)


def locate(importer: Module, dotted_name: str, level: int = 0) -> Stems:
    """Return the stems of an imported module, or none if it is missing or known by name."""
    stems = _locate(importer.project, importer.folder, dotted_name, level)
    # `import yarl` in a helper named yarl.py means the library.
    return () if stems and not level and stems[0] + ".py" == importer.path else stems


@query()
def _locate(project: Project, folder: str, dotted_name: str, level: int) -> Stems:
    names = dotted_name.split(".") if dotted_name else []
    if level:
        stems: Stems = (os.path.normpath(os.path.join(folder, *[".."] * (level - 1))),)
    else:
        # An installed plugin imports the project as it is, not a copy that was installed with it.
        base = project.layout.root if project.is_installed(folder) else folder
        stems = _top_level(project, _import_base(project, base), names[0]) if names else ()
    for depth in range(0 if level else 1, len(names)):
        mapped = () if level else _mapped(project, ".".join(names[: depth + 1]))
        stems = submodule(project, stems, names[depth]) or mapped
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
    listed = submodule(project, _located(project, project.settings.library_paths), name)
    return _chosen(project, chain(stems, members, listed, _installed(project, name)))


def _installed(project: Project, name: str) -> Iterator[str]:
    if libraries.is_known_by_name(name):
        return
    environment = project.layout.environment
    yield from _candidates(project, environment.site_folders, name + STUBS)
    yield from _mapped(project, name)
    yield from _candidates(project, environment.folders, name)


def _mapped(project: Project, dotted_name: str) -> Stems:
    """Return the stems that the import hooks of editable installs give to a module."""
    environment = project.layout.environment
    stems = [stem for name, stem in environment.editable_modules if name == dotted_name]
    if any(name.startswith(f"{dotted_name}.") for name, _ in environment.editable_modules):
        # The namespace package above a mapped module may have no folder. It gets the place that
        # an ordinary install would give it.
        stems.append(os.path.join(environment.site_folders[0], *dotted_name.split(".")))
    return tuple(stems)


def _mapped_below(project: Project, package: Stems, name: str) -> Iterator[str]:
    """Yield the stems that editable installs give to a submodule of a package."""
    environment = project.layout.environment
    if any(f".{name}" in mapped for mapped, _ in environment.editable_modules):
        for parent in filter(None, map(environment.name_of, package)):
            yield from _mapped(project, f"{parent}.{name}")


def is_in_environment(project: Project, package: str) -> bool:
    """Return True if a top-level package is installed, even if its source is not read."""
    folders = project.layout.environment.folders
    return bool(_mapped(project, package)) or any(_candidates(project, folders, package))


@query()
def _import_base(project: Project, folder: str) -> str:
    """Return the folder that pytest adds to `sys.path`: the nearest that is not a package."""
    return next((parent for parent in upward(folder) if not _is_package(project, parent)), folder)


def _is_package(project: Project, folder: str) -> bool:
    return not project.listing(folder).isdisjoint(("__init__.py", "__init__.pyi"))


def _located(project: Project, paths: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(project.settings.locate, paths))


@query()
def _roots(project: Project, base: str) -> tuple[str, ...]:
    """Return the folders in which a top-level import is looked up, in order."""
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
    return [
        folder,
        *(os.path.join(folder, name) for name in _SOURCE_FOLDERS if f"{name}/" in names),
    ]


@query()
def _member_roots(project: Project) -> tuple[str, ...]:
    """Return the source folders of the other projects in a monorepo, the nearest first."""
    roots, layout = [], project.layout
    tops = dict.fromkeys([layout.root, layout.workspace])
    for folder in (folder for top in tops for folder in _subfolders(project, top)):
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
    """Return the dotted name under which a file is imported."""
    if name := project.installed_name(path):
        return name
    base = _import_base(project, os.path.dirname(path))
    if not project.is_test_code(path):
        # Folders between a source root and the first package are a namespace package.
        configured = _located(project, project.settings.source_roots)
        roots = [*_source_folders(project, project.layout.root), *configured]
        above = [root for root in roots if base.startswith(os.path.join(root, ""))]
        if base not in roots and above and project.listing(base).isdisjoint(PROJECT_FILES):
            base = max(above, key=len)
    return stem_of(path).removeprefix(os.path.join(base, "")).replace(os.sep, ".")


@query()
def conftests_of(module: Module) -> list[Module]:
    """Return the `conftest.py` files above a module, nearest first."""
    project = module.project
    folders = upward(module.folder, project.layout.workspace)
    paths = [
        os.path.join(folder, "conftest.py")
        for folder in folders
        if "conftest.py" in project.listing(folder)
    ]
    return [
        conftest for path in paths if path != module.path and (conftest := module_at(project, path))
    ]
