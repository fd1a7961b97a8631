"""Works out which modules and packages a module can reach through its imports.

Screens use this to avoid inferring the value of a call that cannot matter. The names of installed
packages are recorded, but their modules are not followed.
"""

from collections.abc import Iterator
from typing import NamedTuple

from reactlint.base.query import Memo, query
from reactlint.inference import libraries, modules
from reactlint.inference.plugins import shared_modules
from reactlint.syntax.questions import modules_imported_by, names_imported_from
from reactlint.syntax.tree import Module

RX_PACKAGES = ("rx", "reactivex", "aioreactive")


class _Imports(NamedTuple):
    modules: frozenset[Module]
    packages: frozenset[str]


class Layer:
    """The modules that a test reaches, beyond those of the layers before it.

    Many tests share their first layers, so an answer about a layer is worked out only once.
    """

    def __init__(self, before: "Layer | None", start: Module) -> None:
        self.before, self.memo = before, Memo()
        queue, seen, packages = [start], {start}, set[str]()
        for module in queue:
            direct = _imported_by(module)
            packages |= direct.packages
            fresh = [other for other in direct.modules - seen if not (before and other in before)]
            queue += fresh
            seen.update(fresh)
        self.modules, self.packages = frozenset(seen), frozenset(packages)

    def __contains__(self, module: Module) -> bool:
        """Return True if a module is in this layer or in one before it."""
        layer: Layer | None = self
        while layer and module not in layer.modules:
            layer = layer.before
        return layer is not None


def reaches(module: Module, *packages: str) -> bool:
    """Return True if a module or its `conftest.py` imports one of the packages, even indirectly."""
    return not packages_in_reach(module).isdisjoint(packages)


def may_reach(module: Module, *packages: str) -> bool:
    """Return True if a module reaches one of the packages, or if one is installed.

    Being installed is enough, because another package may return its objects.
    """
    is_installed = (modules.is_in_environment(module.project, name) for name in packages)
    return reaches(module, *packages) or any(is_installed)


@query()
def reads_installed(module: Module) -> bool:
    """Return True if a module or its `conftest.py` imports a package from the environment."""
    if not module.project.layout.environment.prefix:
        return False
    importers = (module, *modules.conftests_of(module))
    packages = (name for importer in importers for name in _imported_by(importer).packages)
    stems = (stem for package in packages for stem in modules.locate(module, package))
    return any(map(module.project.is_installed, stems))


def reaches_text(module: Module, text: str) -> bool:
    """Return True if the text occurs in a module or in any module that it reaches."""
    return text in module.text or any(_layer_has_text(layer, text) for layer in layers_of(module))


@query()
def _layer_has_text(layer: Layer, text: str) -> bool:
    return any(module.has_text(text) for module in sorted(layer.modules, key=_outermost_first))


def modules_around(module: Module, *packages: str) -> list[frozenset[Module]]:
    """Return the other modules in reach that are likely to handle objects of these packages.

    If test code imports such a package, or if none is named, that is every module in reach.
    Otherwise it is the test code, the modules that use the packages, and the modules that those
    import. The result comes in groups that many tests share, so an answer about a group can be
    reused.
    """
    layers = layers_of(module)
    test_code = list(map(_test_code_in, layers))
    tests = {module}.union(*test_code)
    if not packages or any(_imported_by(test).packages.intersection(packages) for test in tests):
        return [layer.modules for layer in layers]
    around = [*test_code, *(_around_users_in(layer, packages) for layer in layers)]
    if any(_is_user_of(test, packages) for test in tests):  # A fixture can pass an object on.
        around += map(_imports_and_reexports, tests)
    return around


@query()
def _test_code_in(layer: Layer) -> frozenset[Module]:
    return frozenset(module for module in layer.modules if module.project.is_test_code(module.path))


@query()
def _around_users_in(layer: Layer, packages: tuple[str, ...]) -> frozenset[Module]:
    users = frozenset(module for module in layer.modules if _is_user_of(module, packages))
    return users.union(*map(_imports_and_reexports, users))


@query()
def _is_user_of(module: Module, packages: tuple[str, ...]) -> bool:
    """Return True if a module imports one of the packages, or imports a module that does."""
    importers = (module, *_imports_and_reexports(module))
    return any(_imported_by(importer).packages.intersection(packages) for importer in importers)


@query()
def _imports_and_reexports(module: Module) -> frozenset[Module]:
    direct = _imported_by(module).modules
    packages = (imported for imported in direct if imported.path.endswith("__init__.py"))
    return direct.union(*(_imported_by(package).modules for package in packages))


@query()
def packages_in_reach(module: Module) -> frozenset[str]:
    return _imported_by(module).packages.union(*(layer.packages for layer in layers_of(module)))


@query()
def layers_of(module: Module) -> list[Layer]:
    """Return the modules that a module reaches, split into layers that do not overlap."""
    layers: list[Layer] = []
    shared = (
        other for other in shared_modules(module) if not module.project.is_installed(other.path)
    )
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
    sources = modules_imported_by(module)
    packages = frozenset(filter(None, (source.partition(".")[0] for source in sources)))
    paths = {path for source in sources for path in _files_of(source, module) if path}
    found = (modules.module_at(module.project, path) for path in paths)
    return _Imports(frozenset(filter(None, found)), packages)


def _files_of(source: str, importer: Module) -> Iterator[str | None]:
    """Yield the project files that the imports from one module may load."""
    if libraries.is_always_external(source.partition(".")[0]):
        return
    project, name = importer.project, source.lstrip(".")
    stems = modules.locate(importer, name, len(source) - len(name))
    stems = tuple(stem for stem in stems if not project.is_installed(stem))
    file = modules.file_of(project, stems[0]) if stems else None
    yield file
    # Only a package has submodules, so only there do the imported names matter.
    if stems and (file is None or file.endswith(("__init__.py", "__init__.pyi"))):
        for member in names_imported_from(importer, source):
            inside = modules.submodule(project, stems, member)
            yield from (modules.file_of(project, stem) for stem in inside)
