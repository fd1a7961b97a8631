"""Load the built-in stores, and recognise the source code of their clients."""

import os
from functools import cache

from reactlint.api import Module, Store, query, resolve


@cache
def built_in_stores() -> tuple[Store, ...]:
    return Store.all_in(os.path.join(os.path.dirname(__file__), "stores.toml"))


def is_declared(store: Store, module: Module) -> bool:
    return store in module.project.settings.stores


def packages_of(store: Store) -> list[str]:
    return sorted({client.partition(".")[0] for client in store.clients})


@query()
def is_client_source(module: Module) -> bool:
    """Return True if the module is part of a built-in store's client package.

    The package may be installed, vendored, or the project that is being linted.
    """
    packages = (name for store in built_in_stores() for name in packages_of(store))
    is_inside = any(name in module.path and _is_part_of(module, name) for name in packages)
    return is_inside and not module.project.is_test_code(module.path)


def _is_part_of(module: Module, package: str) -> bool:
    if stems := resolve(package, module).paths:
        return module.path.startswith(tuple(stem + os.sep for stem in stems))
    # A package of one file cannot be resolved from that file itself.
    is_loose = "__init__.py" not in module.project.listing(module.folder)
    return is_loose and os.path.basename(module.path) == f"{package}.py"
