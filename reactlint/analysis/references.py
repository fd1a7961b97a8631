"""Finds the places where a function is used."""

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
    """Return the uses of a function in its own module, up to a limit and outside its own body."""
    parent = function.parent
    within = function.module.scope if parent is None or parent.is_class else parent
    return list(limits.REFERENCES.first(_references_in(within, function)))


def references_from_tests(function: Scope) -> list[Site[Any]]:
    """Return the uses of a support module's top-level function in nearby tests, up to a limit."""
    module, project = function.module, function.module.project
    if function.parent is not module.scope or project.layout.is_test_file(module.path):
        return []
    folders = upward(module.folder, project.layout.root)
    test_folders = [
        folder for folder in folders if project.is_test_code(os.path.join(folder, "_.py"))
    ]
    name = function.name.encode()
    paths = (
        path
        for path in (_python_files_below(project, test_folders[-1]) if test_folders else ())
        if path != module.path
    )
    users = (module_at(project, path) for path in paths if name in _content(project, path))
    found = (
        site
        for user in limits.USERS.first(filter(None, users))
        for site in _references_in(user.scope, function)
    )
    return list(limits.REFERENCES.first(found))


@query()
def _python_files_below(project: Project, folder: str) -> list[str]:
    found = []
    for name in sorted(project.listing(folder)):
        path = os.path.join(folder, name.removesuffix("/"))
        if name.endswith(".py"):
            found.append(path)
        elif name.endswith("/") and not _is_skipped(project, path):
            found += _python_files_below(project, path)
    return found


def _is_skipped(project: Project, folder: str) -> bool:
    is_foreign = project.is_installed(folder) or os.path.islink(folder)
    return is_foreign or project.layout.skips_folder(folder)


@query()
def _content(project: Project, path: str) -> bytes:
    return project.read(path)


def _references_in(scope: Scope, function: Scope) -> Iterator[Site[Any]]:
    header, is_method = function.header, function.parent and function.parent.is_class
    for statement in limits.MENTIONS.first(scope.mentioning(function.name)):
        if statement.defines or statement.imports or (header and header.contains(statement)):
            continue
        named: list[Site[Any]] = [
            *Site.of(statement).find(cst.Attribute),
            *(() if is_method else Site.of(statement).find(cst.Name)),
        ]
        yield from (
            site
            for site in named
            if last_name(site.node) == function.name and _refers_to(site, function)
        )


def _refers_to(site: Site[Any], function: Scope) -> bool:
    """Return True if a name or an attribute means this function. An unknown bare name counts."""
    parent = site.parent
    if not is_variable(site.node, parent.node if parent else None):
        return False
    value = value_of(site)
    if not value.is_known:
        return type(site.node) is cst.Name
    found = value.scope
    return found is not None and found.is_same_as(function)
