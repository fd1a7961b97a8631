"""Finds the modules from which pytest takes a test's fixtures: `conftest.py` files and plugins."""

from __future__ import annotations

import os
from collections.abc import Iterator

from reactlint.base.errors import ReactlintError
from reactlint.base.query import query
from reactlint.config.project import Project
from reactlint.config.settings import read_toml, table_at
from reactlint.inference import imports, modules, naming
from reactlint.syntax.bindings import binders_of, bindings
from reactlint.syntax.imports import STAR
from reactlint.syntax.questions import file_may_hold
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Module


@query(on_cycle=[])
def shared_modules(module: Module) -> list[Module]:
    """Return the `conftest.py` files above a module, nearest first, and then the plugins."""
    found = list(modules.conftests_of(module))
    wanted = [(owner, name) for owner in (module, *found) for name in _declared_in(owner)]
    wanted += [(module, name) for name in _configured(module.project)]
    return _with_plugins(found, wanted)


def installed_offering(module: Module, fixture: str) -> Iterator[Module]:
    """Yield the environment's plugins that may have a fixture of this name.

    Their autouse fixtures are ignored, because most do nothing without a mark or an option.
    """
    for plugin in _installed(module):
        if fixture in plugin.text or STAR in bindings(plugin.scope):
            yield plugin


@query(on_cycle=[])
def _installed(module: Module) -> list[Module]:
    plugins, given = module.project.layout.environment.pytest_plugins, _options(module.project)
    return _with_plugins(
        [], [(module, plugin) for name, plugin in plugins if f"no:{name}" not in given]
    )


def _with_plugins(found: list[Module], wanted: list[tuple[Module, str]]) -> list[Module]:
    for owner, name in wanted:
        plugin = imports.module_of(imports.import_module(owner, name))
        if plugin and plugin not in found:
            found.append(plugin)
            wanted += [(plugin, further) for further in _declared_in(plugin)]
    return found


def _declared_in(module: Module) -> Iterator[str]:
    for statement in binders_of(module.scope, "pytest_plugins"):
        for names in naming.strings_in(Site.of(statement)):
            yield from names.replace(",", " ").split()


@query()
def _configured(project: Project) -> list[str]:
    """Return the plugins that `-p` in `addopts` and the project's entry points name."""
    return _options(project) + _entry_points(project)


def _options(project: Project) -> list[str]:
    return project.layout.pytest.values_of("-p")


def _entry_points(project: Project) -> list[str]:
    path = os.path.join(project.layout.root, "pyproject.toml")
    if not file_may_hold(project, path, "pytest11"):
        return []
    project.depend_on(path)
    try:
        points = table_at(read_toml(path), "project", "entry-points", "pytest11")
    except ReactlintError:
        return []
    return [str(name) for name in points.values()] if isinstance(points, dict) else []
