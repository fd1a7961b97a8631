"""The descriptions of stores, and the source of the built-in ones' clients."""

import os
from functools import cache

from reactlint.api import Module, Store, query, resolve


@cache
def built_in_stores() -> tuple[Store, ...]:
    return Store.all_in(os.path.join(os.path.dirname(__file__), "stores.toml"))


def is_declared(store: Store, module: Module) -> bool:
    return store in module.project.settings.stores


def packages_of(store: Store) -> set[str]:
    return {client.partition(".")[0] for client in store.clients}


@query()
def is_client_source(module: Module) -> bool:
    """Whether it is part of a built-in store's package: installed, vendored or being linted."""
    packages = (it for store in built_in_stores() for it in packages_of(store) if it in module.path)
    is_inside = any(_is_part_of(module, package) for package in packages)
    return is_inside and not module.project.is_test_code(module.path)


def _is_part_of(module: Module, package: str) -> bool:
    """A package of one file cannot import itself."""
    if stems := resolve(package, module).paths:
        return module.path.startswith(tuple(stem + os.sep for stem in stems))
    is_loose = "__init__.py" not in module.project.listing(module.folder)
    return is_loose and os.path.basename(module.path) == f"{package}.py"
