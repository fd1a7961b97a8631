"""Find the async library that a test runs on, so that advice and fixes name its functions."""

from reactlint.api import Scope, marks_of, screens

_LIBRARIES = ("anyio", "trio", "asyncio")


def library_of(function: Scope) -> str:
    """Return the name of the test's async library.

    The evidence is, in this order: its marks, its body, its module's imports, and their imports.
    """
    module = function.module
    test = [scope for scope in function.outward() if scope.is_function][-1]
    imports = (
        imported
        for statement in module.scope.mentioning("import")
        for imported in statement.imports
    )
    for used in (
        {name for mark in marks_of(function) for name in mark.names},
        {name for statement in test.statements for name in statement.reads},
        {imported.module.partition(".")[0] for imported in imports},
    ):
        if found := next((name for name in _LIBRARIES if name in used), None):
            return found
    return next((name for name in _LIBRARIES[::-1] if screens.reaches(module, name)), "asyncio")


def to_thread(function: Scope) -> str:
    """Return the name of the function that runs blocking code in a thread."""
    library = library_of(function)
    return "asyncio.to_thread" if library == "asyncio" else f"{library}.to_thread.run_sync"
