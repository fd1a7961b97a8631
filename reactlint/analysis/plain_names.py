"""Names that cannot give an awaitable, judged from the text of every definition in reach.

This only spares the parser work. When in doubt, a name is not plain.
"""

import builtins
import re
from functools import cache

from reactlint.analysis.assertions import STREAM_TERMINALS
from reactlint.analysis.awaitables import awaited_names
from reactlint.analysis.reach import Closure, reach_of
from reactlint.inference import library
from reactlint.inference.fixtures import conftests_of
from reactlint.syntax.tree import Module, Scope, Statement

_RETURN_TYPE = re.compile(r"\)\s*->\s*(.*):(?: \.\.\.)?\s*(?:#.*)?$", re.MULTILINE)
_CONTAINER = re.compile(r"(?i)(tuple|list|dict|set|frozenset|sequence|mapping|iterator)\[.*\]")
_MAY_BE_AWAITED = re.compile(
    r"Await|Coro|Future|Observable|Subject|Async|Any\b|Callable|Context|Self|Mock|object"
    r"|\b_?[A-Z]\b|T\b|Type\b|Result|Response|Return"
)
_RETURNS_A_VALUE = re.compile(
    r"\breturn (?!(?:None|True|False)\n|not |[\d\"'\[{]|f\"|[\w.()]+ (?:==|!=|in|is) [^\n]*\n)"
)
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


def _definitions(closure: Closure, name: str) -> list[tuple[str, int]]:
    """Each function of this name, as a file's text and the offset of its `def`."""
    return [(it.text, at) for it in closure.skims.values() for at in it.functions.get(name, ())]


def _defines_plainly(closure: Closure, name: str) -> bool | None:
    """Whether every function of this name is plain; None where there is no such function."""
    if name not in closure.memo:
        found = _definitions(closure, name)
        is_plain = closure.is_complete and all(_is_plain_function(text, at) for text, at in found)
        closure.memo[name] = None if is_plain and not found else is_plain
    verdict: bool | None = closure.memo[name]
    return verdict


def _defines_async(closure: Closure, name: str) -> bool:
    if (_defines_async, name) not in closure.memo:
        found = _definitions(closure, name)
        is_async = any(text.endswith("async ", 0, at) for text, at in found)
        closure.memo[_defines_async, name] = is_async or not closure.is_complete
    return bool(closure.memo[_defines_async, name])


def _assigns(closure: Closure, name: str) -> bool:
    if (_assigns, name) not in closure.memo:
        closure.memo[_assigns, name] = any(name in it.attributes for it in closure.skims.values())
    return bool(closure.memo[_assigns, name])


class PlainNames:
    """For one linted module."""

    def __init__(self, module: Module) -> None:
        self._module, self._reach = module, reach_of(module)
        shared = [module, *conftests_of(module)]
        self._packages = {"asyncio"}.union(*(it.packages for it in self._reach))
        self._doubtful = {"pipe", "within", *STREAM_TERMINALS}.union(
            *map(awaited_names, shared),
            *map(_awaitable_members, self._packages),
        )
        self._give_async_mocks = {"AsyncMock"}
        for source in shared:
            for statement in source.mentioning("AsyncMock"):
                scopes = (it for it in statement.scope.outward() if it.header)
                self._give_async_mocks.update(it.name for it in scopes if it.name[:4] != "test")
        self._verdicts: dict[tuple[str, bool], bool | None] = {}

    def _is_plain(self, name: str, is_method: bool) -> bool | None:
        if name in self._doubtful:
            return False
        verdicts = {_defines_plainly(closure, name) for closure in self._reach}
        if verdicts != {None}:
            return False not in verdicts
        if is_method and not name[0].isupper():
            return not any(_assigns(closure, name) for closure in self._reach)
        return None

    def may_be_property(self, name: str) -> bool:
        """One that gives an awaitable."""
        return any(_defines_plainly(closure, name) is False for closure in self._reach)

    def may_be_coroutine_function(self, name: str) -> bool:
        is_in_a_table = any(name in _awaitable_members(it) for it in self._packages)
        return is_in_a_table or any(_defines_async(closure, name) for closure in self._reach)

    def is_plain_call(self, name: str, is_method: bool, statement: Statement) -> bool:
        if (name, is_method) not in self._verdicts:
            self._verdicts[name, is_method] = self._is_plain(name, is_method)
        verdict = self._verdicts[name, is_method]
        if not is_method:
            # A variable or a fixture may go by any name, and hold anything.
            return bool(
                verdict or (verdict is None and hasattr(builtins, name))
            ) and self._is_global(name, statement)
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
