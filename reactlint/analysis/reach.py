"""What a module can reach through its imports.

Without it, every call's value would have to be worked out to learn that it is of no interest.
Installed packages are named, and not entered.
"""

from collections.abc import Iterator
from typing import NamedTuple

from reactlint.base.query import Memo, query
from reactlint.inference import libraries, modules
from reactlint.inference.plugins import shared_modules
from reactlint.syntax.imports import Import
from reactlint.syntax.tree import Module

RX_PACKAGES = ("rx", "reactivex", "aioreactive")


class _Imports(NamedTuple):
    modules: frozenset[Module]
    packages: frozenset[str]


class Layer:
    """Modules that a test reaches, beyond those of the layers before it.

    Many tests share their first layers, and so whatever is worked out for one.
    """

    def __init__(self, before: "Layer | None", start: Module) -> None:
        self.before, self.memo = before, Memo()
        queue, seen, packages = [start], {start}, set[str]()
        for module in queue:
            direct = _imported_by(module)
            packages |= direct.packages
            fresh = [it for it in direct.modules - seen if not (before and it in before)]
            queue += fresh
            seen.update(fresh)
        self.modules, self.packages = frozenset(seen), frozenset(packages)

    def __contains__(self, module: Module) -> bool:
        """With the layers before it."""
        layer: Layer | None = self
        while layer and module not in layer.modules:
            layer = layer.before
        return layer is not None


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
    if not module.project.layout.environment.prefix:
        return False
    homes = (module, *modules.conftests_of(module))
    packages = (it for home in homes for it in _imported_by(home).packages)
    stems = (stem for package in packages for stem in modules.locate(module, package))
    return any(map(module.project.is_installed, stems))


def reaches_text(module: Module, text: str) -> bool:
    """Whether the text stands anywhere in it or in those modules."""
    return text in module.text or any(holding(layer, text) for layer in layers_of(module))


@query()
def holding(layer: Layer, text: str) -> list[Module]:
    return [module for module in layer.modules if text in module.text]


@query()
def packages_in_reach(module: Module) -> frozenset[str]:
    return _imported_by(module).packages.union(*(it.packages for it in layers_of(module)))


@query()
def layers_of(module: Module) -> list[Layer]:
    """Together they hold all that it reaches, each module once."""
    layers: list[Layer] = []
    shared = (it for it in shared_modules(module) if not module.project.is_installed(it.path))
    # What most tests have in common comes first: the outermost conftest.py, a package's __init__.
    for start in sorted({*shared, *_imported_by(module).modules}, key=_outermost_first):
        if not layers:
            layers.append(_first_layer(start))
        elif start not in layers[-1]:
            layers.append(_next_layer(layers[-1], start))
    return layers


def _outermost_first(module: Module) -> tuple[bool, int, bool, str]:
    is_a_conftest = module.path.endswith("conftest.py")
    return not is_a_conftest, len(module.folder), "__init__" not in module.path, module.path


@query()
def _first_layer(start: Module) -> Layer:
    return Layer(None, start)


@query()
def _next_layer(before: Layer, start: Module) -> Layer:
    return Layer(before, start)


@query()
def _imported_by(module: Module) -> _Imports:
    imports = [it for line in module.mentioning("import") for it in line.imports]
    packages = frozenset(it.module.partition(".")[0] for it in imports if not it.level)
    paths = {path for it in imports for path in _files_of(it, module) if path}
    found = (modules.module_at(module.project, path) for path in paths)
    return _Imports(frozenset(filter(None, found)), packages)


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
