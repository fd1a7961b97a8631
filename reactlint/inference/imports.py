"""Follow imports to other modules of the project, or to a library's dotted name."""

from __future__ import annotations

import libcst as cst

from reactlint.inference import library, names
from reactlint.inference.values import UNKNOWN, Kind, Value
from reactlint.syntax.site import dotted
from reactlint.syntax.tree import Module, Statement


def external(name: str) -> Value:
    return Value(Kind.EXTERNAL, library.canonical(name))


def import_module(importer: Module, name: str, level: int = 0) -> Value:
    stems = importer.project.locate(importer.path, name, level)
    if stems:
        return _package(importer, name, stems)
    return Value(name=f"<module {name}>") if level else external(name)


def _package(importer: Module, name: str, stems: tuple[str, ...]) -> Value:
    """The scope is the importer's; it is there to reach the project."""
    value = Value(Kind.MODULE, name, importer.scope)
    value.paths = stems
    return value


def module_of(value: Value) -> Module | None:
    if value.kind is not Kind.MODULE or not value.scope:
        return None
    project = value.scope.module.project
    path = project.file_of(value.paths[0])
    return project.module_at(path) if path else None


def module_member(value: Value, name: str, importer: Module | None = None) -> Value:
    assert value.scope
    module = module_of(value)
    # `from . import sibling` in a package's own `__init__.py` asks for the submodule.
    is_own = module is not None and importer is not None and module.path == importer.path
    if module and not is_own and (found := names.global_value(module, name)):
        return found
    if stems := value.scope.module.project.submodule(value.paths, name):
        return _package(value.scope.module, f"{value.name}.{name}", stems)
    # A folder that only shares its name with a library is no namespace package.
    return Value(name=f"{value.name}.{name}") if module else external(f"{value.name}.{name}")


def imported(statement: Statement, name: str) -> Value | None:
    node, importer = statement.tree.root, statement.module
    if not isinstance(node, cst.Import | cst.ImportFrom) or isinstance(node.names, cst.ImportStar):
        return None
    for alias in node.names:
        target = dotted(alias.name)
        if not alias.asname:
            target = target.partition(".")[0]
        if name != (dotted(alias.asname.name) if alias.asname else target):
            continue
        if isinstance(node, cst.Import):
            return import_module(importer, target)
        source = _source(importer, node)
        if source.kind is Kind.MODULE:
            return module_member(source, target, importer)
        full_name = f"{source.name}.{target}"
        return external(full_name) if source.is_known else Value(name=full_name)
    return None


def starred(statement: Statement, name: str) -> Value | None:
    node = statement.tree.root
    if not isinstance(node, cst.ImportFrom) or name.startswith("_"):
        return None
    source = _source(statement.module, node)
    if module := module_of(source):
        return names.global_value(module, name)
    value = external(f"{source.name}.{name}")
    return value if library.result_of(value.name) else None


def _source(importer: Module, node: cst.ImportFrom) -> Value:
    name, level = dotted(node.module), len(node.relative)
    return import_module(importer, name, level) if name or level else UNKNOWN
