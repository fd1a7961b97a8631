"""Load the modules that hold a project's own rules."""

import importlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from types import ModuleType

from reactlint.base.entry_points import declarations_of
from reactlint.base.inputs import digest
from reactlint.config.settings import Settings

ENTRY_POINT_GROUP = "reactlint.rules"

Source = tuple[str, Callable[[], ModuleType]]
_imported_for_plugins: set[str] = set()


@cache
def advertised_entry_points() -> tuple[str, ...]:
    """Return the installed metadata that mentions reactlint's entry point group."""
    found = (
        pair for folder in sys.path for pair in declarations_of(ENTRY_POINT_GROUP, folder or ".")
    )
    return tuple(name + text for name, text in found)


def entry_point_modules() -> Iterator[Source]:
    """Yield the name of each installed plugin, with a function that imports it."""
    if advertised_entry_points():
        from importlib.metadata import entry_points

        for point in entry_points(group=ENTRY_POINT_GROUP):
            yield point.name, partial(importlib.import_module, point.module)


def settings_modules(settings: Settings) -> Iterator[Source]:
    """Yield the name of each plugin in the settings, with a function that imports it."""
    for name in settings.plugins:
        yield name, partial(_load, name, settings)


def _load(name: str, settings: Settings) -> ModuleType:
    """Import and return a plugin, given by its path or module name from the settings' folder."""
    path = settings.locate(name)
    roots = [settings.locate(folder) for folder in (".", "src", *settings.source_roots)]
    sys.path.extend(roots)
    try:
        if not os.path.exists(path):
            return importlib.import_module(name)
        # Each folder gets its own package, so that two projects' `lint_rules` do not collide.
        folder, last = os.path.split(path)
        package = f"reactlint_plugins_{digest(os.fsencode(folder))[:12]}"
        if package not in sys.modules:
            spec = ModuleSpec(package, None, is_package=True)
            spec.submodule_search_locations = [folder]
            sys.modules[package] = module_from_spec(spec)
        return importlib.import_module(f"{package}.{last.removesuffix('.py')}")
    finally:
        del sys.path[-len(roots) :]


@contextmanager
def tracking_imports() -> Iterator[set[str]]:
    """Yield a set that receives the files and folders that the block imports, for the cache."""
    known = set(sys.modules)
    yield _imported_for_plugins
    for name in sys.modules.keys() - known:
        if name.partition(".")[0] not in sys.stdlib_module_names:
            module = sys.modules[name]
            if file := getattr(module, "__file__", None):
                _imported_for_plugins.add(file)
            folders = getattr(module, "__path__", ())
            _imported_for_plugins.update(os.path.join(folder, "") for folder in folders)
