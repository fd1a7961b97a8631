"""Follows imports to a module of the project or the environment, or to a library's name."""

from __future__ import annotations

from reactlint.base.files import is_within
from reactlint.inference import calls, libraries, modules, names
from reactlint.inference.values import UNKNOWN, Kind, Value
from reactlint.syntax.bindings import bindings
from reactlint.syntax.imports import Import
from reactlint.syntax.tree import Module, Statement

TESTING = "reactlint.testing"


def external(name: str) -> Value:
    """Return the value of a library's dotted name."""
    value = Value(Kind.EXTERNAL, libraries.canonical(name))
    word, *rest = (libraries.result_of(value.name) or "unknown").split()
    # A property is an object that a module or a class holds, such as a model's `objects`.
    return calls.described(rest, value, None) if word == "property" else value


def import_module(importer: Module, name: str, level: int = 0) -> Value:
    if not level and name == importer.project.settings.wait_helpers:
        return external(TESTING)
    stems = modules.locate(importer, name, level)
    if stems:
        return _package(importer, name, stems)
    return Value(name=f"<module {name}>") if level else external(name)


def _package(importer: Module, name: str, stems: tuple[str, ...]) -> Value:
    """Return the value of a module. Its scope is the importer's, and only leads to the project."""
    if importer.project.layout.is_wait_helpers(stems[0]):
        return external(TESTING)
    value = Value(Kind.MODULE, name, importer.scope)
    value.paths = stems
    return value


def module_of(value: Value) -> Module | None:
    if value.kind is not Kind.MODULE or not value.scope:
        return None
    project = value.scope.module.project
    path = modules.file_of(project, value.paths[0])
    return modules.module_at(project, path) if path else None


def module_member(value: Value, name: str, importer: Module | None = None) -> Value:
    """Return an attribute of a module, which is a global name or a submodule."""
    assert value.scope
    module = module_of(value)
    # `from . import sibling` in a package's own `__init__.py` asks for the submodule.
    is_own = module is not None and importer is not None and module.path == importer.path
    project = value.scope.module.project
    # So does a module inside the package, because the package may star-import that module.
    if module and importer and is_within(importer.path, value.paths[0]):
        is_unnamed = name not in bindings(module.scope)
        is_own = is_own or (is_unnamed and bool(modules.submodule(project, value.paths, name)))
    installed = project.installed_name(value.paths[0])
    found = names.global_value(module, name) if module and not is_own else None
    if found and (found.is_known or found.site):
        return found
    if stems := modules.submodule(project, value.paths, name):
        return _package(value.scope.module, f"{value.name}.{name}", stems)
    if found and not installed:
        return found
    if installed:  # What its source does not show, such as a lazy import, keeps its dotted name.
        return external(f"{installed}.{name}")
    # A folder that only shares its name with a library is no namespace package.
    return Value(name=f"{value.name}.{name}") if module else external(f"{value.name}.{name}")


def imported(statement: Statement, name: str) -> Value | None:
    """Return the value that an import statement binds to a name, or None."""
    importer = statement.module
    found = next((import_ for import_ in statement.imports if import_.binds == name), None)
    if found is None:
        return None
    if not found.member:
        return import_module(importer, found.module if found.alias else name)
    source = _source(importer, found)
    if source.kind is Kind.MODULE:
        return module_member(source, found.member, importer)
    full_name = f"{source.name}.{found.member}"
    return external(full_name) if source.is_known else Value(name=full_name)


def starred(statement: Statement, name: str) -> Value | None:
    """Return the value that `from ... import *` binds to a name, or None."""
    if name.startswith("_"):
        return None
    source = _source(statement.module, statement.imports[0])
    if module := module_of(source):
        is_a_cycle = _imports_name_from(statement.module, module, name)
        return None if is_a_cycle else names.global_value(module, name)
    value = external(f"{source.name}.{name}")
    return value if libraries.result_of(value.name) else None


def _imports_name_from(package: Module, module: Module, name: str) -> bool:
    """Return True if `module` imports a name from `package`, which must already have it."""
    binders = bindings(module.scope).get(name, ())
    taken = [
        import_
        for binder in binders
        for import_ in binder.imports
        if import_.binds == import_.member == name
    ]
    source = module_of(_source(module, taken[0])) if len(binders) == len(taken) == 1 else None
    return source is not None and source.path == package.path


def _source(importer: Module, found: Import) -> Value:
    is_named = found.module or found.level
    return import_module(importer, found.module, found.level) if is_named else UNKNOWN
