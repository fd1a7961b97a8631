"""Where a function is used."""

import os
from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.base import limits
from reactlint.base.query import query
from reactlint.config.layout import upward
from reactlint.config.project import Project
from reactlint.inference import value_of
from reactlint.inference.modules import module_at
from reactlint.syntax.nodes import is_variable, last_name
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Scope


@query(on_cycle=[])
def references(function: Scope) -> list[Site[Any]]:
    """The first places where its own module mentions it, outside the function itself."""
    parent = function.parent
    within = function.module.scope if parent is None or parent.is_class else parent
    return list(limits.REFERENCES.first(_references_in(within, function)))


def references_from_tests(function: Scope) -> list[Site[Any]]:
    """For a function at the top of a support module: its first uses in the tests around it."""
    module, project = function.module, function.module.project
    if function.parent is not module.scope or project.layout.is_test_file(module.path):
        return []
    folders = upward(module.folder, project.layout.root)
    inside = [it for it in folders if project.is_test_code(os.path.join(it, "_.py"))]
    name = function.name.encode()
    paths = (
        it for it in (_files_below(project, inside[-1]) if inside else ()) if it != module.path
    )
    users = (module_at(project, it) for it in paths if name in _content(project, it))
    found = (
        site
        for user in limits.USERS.first(filter(None, users))
        for site in _references_in(user.scope, function)
    )
    return list(limits.REFERENCES.first(found))


@query()
def _files_below(project: Project, folder: str) -> list[str]:
    found = []
    for name in sorted(project.listing(folder)):
        path = os.path.join(folder, name.removesuffix("/"))
        if name.endswith(".py"):
            found.append(path)
        elif name.endswith("/") and not _is_passed_over(project, path):
            found += _files_below(project, path)
    return found


def _is_passed_over(project: Project, folder: str) -> bool:
    is_foreign = project.is_installed(folder) or os.path.islink(folder)
    return is_foreign or project.layout.skips_folder(folder)


@query()
def _content(project: Project, path: str) -> bytes:
    return project.read(path)


def _references_in(scope: Scope, function: Scope) -> Iterator[Site[Any]]:
    header, is_method = function.header, function.parent and function.parent.is_class
    for line in limits.MENTIONS.first(scope.mentioning(function.name)):
        if line.defines or line.imports or (header and header.contains(line)):
            continue
        named: list[Site[Any]] = [
            *Site.of(line).find(cst.Attribute),
            *(() if is_method else Site.of(line).find(cst.Name)),
        ]
        yield from (
            it for it in named if last_name(it.node) == function.name and _refers_to(it, function)
        )


def _refers_to(site: Site[Any], function: Scope) -> bool:
    parent = site.parent
    if not is_variable(site.node, parent.node if parent else None):
        return False
    value = value_of(site)
    if not value.is_known:
        return type(site.node) is cst.Name
    found = value.scope
    return found is not None and found.is_same_as(function)
