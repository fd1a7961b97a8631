"""Lists the names under which a module's code can reach a coroutine function."""

from reactlint.analysis.reach import Layer, layers_of, packages_in_reach, reads_installed
from reactlint.analysis.usage import may_be_awaited
from reactlint.base.query import query
from reactlint.inference import libraries
from reactlint.syntax.questions import async_names_in
from reactlint.syntax.tree import Module, Scope

_STOCK_ASSERTIONS = frozenset(
    """assertEqual assertNotEqual assertTrue assertFalse assertIs assertIsNone assertIsNotNone
    assertIn assertNotIn assertIsInstance assert_called assert_called_once assert_called_with
    assert_called_once_with assert_not_called assert_any_call assert_has_calls assert_awaited
    assert_awaited_once assert_awaited_with assert_awaited_once_with assert_not_awaited""".split()
)


def may_be_async(name: str, scope: Scope) -> bool:
    """Return True if it is worth inferring the receiver of a method or property of this name.

    In async code it always is. Sync code makes most of the calls and has no `await` to learn from,
    so there the name must be that of an `async def` or of a library's awaitable.
    """
    return scope.is_async or is_an_async_name(name, scope.module)


def is_an_async_name(name: str, module: Module) -> bool:
    """Return True if an `async def` or a library's awaitable in reach may have this name."""
    return _is_async_in_reach(module, name)


def is_a_stock_assertion(module: Module, name: str) -> bool:
    """Return True for an assertion of `unittest` or a mock that nothing redefines or awaits."""
    return name in _STOCK_ASSERTIONS and not _may_be_redefined(module, name)


@query()
def _may_be_redefined(module: Module, name: str) -> bool:
    defining_modules = (
        other for layer in layers_of(module) for other in _modules_defining_assertions(layer)
    )
    return (
        is_an_async_name(name, module)
        or any(other.has_text(f"def {name}") for other in (module, *defining_modules))
        or may_be_awaited(module, name)
    )


@query()
def _modules_defining_assertions(layer: Layer) -> list[Module]:
    return [module for module in layer.modules if module.has_text("def assert")]


@query()
def _is_async_in_reach(module: Module, name: str) -> bool:
    # The names of an installed package are not all read, so any name may be among them.
    return reads_installed(module) or any(name in names for names in async_names_in_reach(module))


@query()
def async_names_in_reach(module: Module) -> list[frozenset[str]]:
    """Return the async names in reach, in groups. Merging them for each test would be slow."""
    packages = packages_in_reach(module) | {"asyncio", "pytest", "unittest"}
    groups = (
        async_names_in(module),
        *map(_async_names_in_layer, layers_of(module)),
        *map(libraries.awaitable_names, packages),
    )
    return list(filter(None, groups))


@query()
def _async_names_in_layer(layer: Layer) -> frozenset[str]:
    return frozenset[str]().union(*map(async_names_in, layer.modules))
