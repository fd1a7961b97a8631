"""What a module can reach through its imports.

Without it, every call's value would have to be worked out to learn that it is of no interest.
Installed packages are named, and not entered.
"""

from collections.abc import Iterator
from typing import NamedTuple

from reactlint.base.query import query
from reactlint.inference import libraries, modules
from reactlint.inference.plugins import shared_modules
from reactlint.syntax.imports import Import
from reactlint.syntax.tree import Module

RX_PACKAGES = ("rx", "reactivex", "aioreactive")


class Reach(NamedTuple):
    modules: frozenset[Module]
    packages: frozenset[str]


def reaches(module: Module, *packages: str) -> bool:
    """Whether it, its `conftest.py` files or what they import, import one of these packages."""
    return not packages_in_reach(module).isdisjoint(packages)


def may_reach(module: Module, *packages: str) -> bool:
    """Also where one is installed, as another installed package may hand out its objects."""
    is_installed = (modules.is_in_environment(module.project, it) for it in packages)
    return reaches(module, *packages) or any(is_installed)


@query()
def reads_installed(module: Module) -> bool:
    """Whether it or a `conftest.py` itself imports a package that is read in the environment."""
    homes = (module, *modules.conftests_of(module))
    packages = (it for home in homes for it in _imported_by(home).packages)
    stems = (stem for package in packages for stem in modules.locate(module, package))
    return bool(module.project.layout.environment.prefix) and any(
        map(module.project.is_installed, stems)
    )


def reaches_text(module: Module, text: str) -> bool:
    """Whether the text stands anywhere in it or in those modules."""
    return text in module.text or any(_holds_text(start, text) for start in starts_of(module))


@query()
def _holds_text(start: Module, text: str) -> bool:
    return any(text in module.text for module in closure_of(start).modules)


@query()
def packages_in_reach(module: Module) -> frozenset[str]:
    return _imported_by(module).packages.union(
        *(closure_of(it).packages for it in starts_of(module))
    )


@query()
def starts_of(module: Module) -> list[Module]:
    """Modules whose closures cover all that it reaches. Many tests share them."""
    starts: list[Module] = []
    shared = (it for it in shared_modules(module) if not module.project.is_installed(it.path))
    # A package's `__init__` comes first, as it usually brings the others with it.
    for start in (*shared, *sorted(_imported_by(module).modules, key=_depth_first)):
        if not any(start in closure_of(other).modules for other in starts):
            starts.append(start)
    return starts


def _depth_first(module: Module) -> tuple[int, str]:
    return len(module.folder), module.path


@query()
def closure_of(start: Module) -> Reach:
    """A module, and all that it imports."""
    queue, seen, packages = [start], {start}, set[str]()
    for module in queue:
        direct = _imported_by(module)
        packages |= direct.packages
        queue += direct.modules - seen
        seen |= direct.modules
    return Reach(frozenset(seen), frozenset(packages))


@query()
def _imported_by(module: Module) -> Reach:
    imports = [it for line in module.mentioning("import") for it in line.imports]
    packages = frozenset(it.module.partition(".")[0] for it in imports if not it.level)
    paths = {path for it in imports for path in _files_of(it, module) if path}
    found = (modules.module_at(module.project, path) for path in paths)
    return Reach(frozenset(filter(None, found)), packages)


def _files_of(found: Import, importer: Module) -> Iterator[str | None]:
    if not found.level and libraries.is_always_external(found.module.partition(".")[0]):
        return
    project, stems = importer.project, modules.locate(importer, found.module, found.level)
    stems = tuple(stem for stem in stems if not project.is_installed(stem))
    file = modules.file_of(project, stems[0]) if stems else None
    yield file
    if stems and found.member and (file is None or file.endswith(("__init__.py", "__init__.pyi"))):
        inside = modules.submodule(project, stems, found.member)
        yield from (modules.file_of(project, stem) for stem in inside)
