"""The async library that a test runs on, so that advice and fixes name its own functions."""

from reactlint.api import Scope, marks_of, screens

_LIBRARIES = ("anyio", "trio", "asyncio")


def library_of(function: Scope) -> str:
    """By its marks, else by its body, else by its module, else by what that imports."""
    module = function.module
    test = [scope for scope in function.outward() if scope.is_function][-1]
    imports = (it for line in module.scope.mentioning("import") for it in line.imports)
    for used in (
        {name for mark in marks_of(function) for name in mark.names},
        {name for line in test.statements for name in line.reads},
        {it.module.partition(".")[0] for it in imports},
    ):
        if found := next((it for it in _LIBRARIES if it in used), None):
            return found
    return next((it for it in _LIBRARIES[::-1] if screens.reaches(module, it)), "asyncio")


def to_thread(function: Scope) -> str:
    library = library_of(function)
    return "asyncio.to_thread" if library == "asyncio" else f"{library}.to_thread.run_sync"
