"""Names that cannot give an awaitable, judged from the text of every definition in reach.

This only spares the parser work. When in doubt, a name is not plain.
"""

import builtins
import re
from functools import cache

from reactlint.semantics import library
from reactlint.semantics.awaitables import awaited_names
from reactlint.semantics.checks import STREAM_TERMINALS
from reactlint.semantics.reach import reach_of
from reactlint.syntax.tree import Module, Scope, Statement

_RETURN_TYPE = re.compile(r"\)\s*->\s*(.*):(?: \.\.\.)?\s*(?:#.*)?$", re.MULTILINE)
_CONTAINER = re.compile(r"(?i)(tuple|list|dict|set|frozenset|sequence|mapping|iterator)\[.*\]")
_MAY_BE_AWAITED = re.compile(
    r"Await|Coro|Future|Observable|Subject|Async|Any\b|Callable|Context|Self|Mock|object"
    r"|\b_?[A-Z]\b|T\b|Type\b|Result|Response|Return"
)
_RETURNS_A_VALUE = re.compile(r"\breturn (?!(?:None|True|False)\n)")
_DECORATOR = re.compile(r"^[ \t]*@(?![\w.]*(method|property|reify|over\w+|final|setter)\n)", re.M)
_NEVER_MOCKED = re.compile(
    r"assert_(not_)?(called|awaited|any_|has_)\w*|reset_mock"
    r"|assert(Not)?(Equal|True|False|In|Is|IsNone|IsNotNone|IsInstance|Less|Greater|Raises)\w*"
)
_AWAITABLE_RESULTS = (
    "coroutine",
    "future",
    "dual",
    "property coroutine",
    "reactivex.",
    "aioreactive.",
)


@cache
def _awaitable_members(package: str) -> frozenset[str]:
    results = library.table(library.canonical(package)).items()
    found = (name for name, result in results if result.startswith(_AWAITABLE_RESULTS))
    return frozenset(name.rpartition(".")[2] for name in found)


@cache
def _end_of_block(indent: int) -> re.Pattern[str]:
    return re.compile(rf"\n[ \t]{{0,{indent}}}(?:def |async |class |@)")


def _is_plain_function(text: str, at: int) -> bool:
    line_start = text.rfind("\n", 0, at) + 1
    if text[line_start:at].strip():
        return False  # `async def`.
    if _DECORATOR.search(text, text.rfind("\n\n", 0, line_start) + 1, line_start):
        return False
    end = _end_of_block(at - line_start).search(text, at)
    source = text[at : end.start() + 1 if end else len(text)]
    declared = _RETURN_TYPE.search(source)
    if declared is None or declared[1] == "None":
        return (bool(declared) or "->" not in source) and not _RETURNS_A_VALUE.search(source)
    return bool(_CONTAINER.fullmatch(declared[1])) or not _MAY_BE_AWAITED.search(declared[1])


class PlainNames:
    """For one linted module."""

    def __init__(self, module: Module) -> None:
        self._module, self._reach = module, reach_of(module)
        project = module.project
        shared = [
            module,
            *filter(None, map(project.module_at, project.conftest_paths(module.path))),
        ]
        self._doubtful = {"pipe", "within", *STREAM_TERMINALS}.union(
            *map(awaited_names, shared),
            *map(_awaitable_members, {"asyncio", *self._reach.packages}),
        )
        self._give_async_mocks = {"AsyncMock"}
        for source in shared:
            for statement in source.mentioning("AsyncMock"):
                scopes = (it for it in statement.scope.outward() if it.header)
                self._give_async_mocks.update(it.name for it in scopes if it.name[:4] != "test")
        self._properties: dict[str, bool] = {}
        self._verdicts: dict[str, bool | None] = {}

    def is_plain(self, name: str) -> bool | None:
        """Whether every function of this name is; None where there is no such function."""
        if name not in self._verdicts:
            is_plain = name not in self._doubtful and self._reach.is_complete
            skims = self._reach.skims.values() if is_plain else ()
            found = [(it.text, at) for it in skims for at in it.functions.get(name, ())]
            is_plain = is_plain and all(_is_plain_function(text, at) for text, at in found)
            self._verdicts[name] = None if is_plain and not found else is_plain
        return self._verdicts[name]

    def may_be_property(self, name: str) -> bool:
        """One that gives an awaitable. Being awaited somewhere says nothing of a bare attribute."""
        if name not in self._properties:
            skims = self._reach.skims.values()
            found = [(it.text, at) for it in skims for at in it.functions.get(name, ())]
            self._properties[name] = not all(_is_plain_function(text, at) for text, at in found)
        return self._properties[name] or not self._reach.is_complete

    def is_plain_call(self, name: str, is_method: bool, statement: Statement) -> bool:
        verdict = self.is_plain(name)
        if verdict is None and is_method and not name[0].isupper():
            verdict = not any(name in it.attributes for it in self._reach.skims.values())
            self._verdicts[name] = verdict
        if not is_method:
            # A variable or a fixture may go by any name, and hold anything.
            return bool(verdict or hasattr(builtins, name)) and self._is_global(name, statement)
        return bool(verdict and (_NEVER_MOCKED.fullmatch(name) or not self._may_mock(statement)))

    def _is_global(self, name: str, statement: Statement) -> bool:
        code = self._code_around(statement.scope)
        return name != "anext" and code.count(name) == code.count(f"{name}(")

    def _may_mock(self, statement: Statement) -> bool:
        """Any attribute of an `AsyncMock` is async."""
        scope, names = statement.scope, self._give_async_mocks
        if len(names) == 1 and "AsyncMock" not in self._module.words:
            return False
        if PlainNames not in scope.memo:
            code = self._code_around(scope)
            is_on_self = "self." in code and any(it.name in names for it in scope.outward())
            scope.memo[PlainNames] = is_on_self or any(name in code for name in names)
        return bool(scope.memo[PlainNames])

    def _code_around(self, scope: Scope) -> str:
        outermost = [it for it in scope.outward() if it.is_function][-1:]
        start, end = (
            (outermost[0].name_offsets[1], outermost[0].offsets[1]) if outermost else (0, 0)
        )
        # A huge function is taken to hold everything.
        return self._module.code[start:end] if 0 < end - start < 20_000 else "AsyncMock"


def plain_names(module: Module) -> PlainNames:
    if plain_names not in module.scope.memo:
        module.scope.memo[plain_names] = PlainNames(module)
    found: PlainNames = module.scope.memo[plain_names]
    return found
