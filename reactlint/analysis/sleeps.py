"""Recognises sleeps, which are calls that only let time pass."""

from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis.clocks import has_virtual_loop
from reactlint.analysis.helpers import is_test_support
from reactlint.analysis.reach import Layer, layers_of
from reactlint.analysis.roles import is_shared
from reactlint.analysis.set_up import set_up_of
from reactlint.base.query import query
from reactlint.inference import Kind, Value, callee_of, constant, is_instance, is_named, value_of
from reactlint.inference.collection import is_fixture
from reactlint.inference.functions import enter
from reactlint.inference.naming import public_name
from reactlint.syntax.nodes import last_name
from reactlint.syntax.questions import one_line_functions_with
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, argument, calls_in
from reactlint.syntax.tree import Module, Scope, Statement, only_statement

_BLOCKING = ("time.sleep",)
_GREEN = ("gevent.sleep", "gevent.hub.sleep", "eventlet.sleep")
_ASYNC = (
    "asyncio.sleep", "anyio.sleep", "trio.sleep", "tornado.gen.sleep", "curio.sleep",
    "reactivex.timer", "textual.pilot.Pilot.pause", "twisted.internet.task.deferLater",
)  # fmt: skip
_PLAYWRIGHT_SLEEP = "wait_for_timeout"
_WORDS = ("sleep", "timer", "pause", "deferLater", _PLAYWRIGHT_SLEEP)


class Sleep(NamedTuple):
    """One sleep: the call, the library function that sleeps, and the length if it is known."""

    call: Site[cst.Call]
    name: str
    seconds: float | None

    @property
    def blocks_the_thread(self) -> bool:
        return self.name in _BLOCKING

    @property
    def is_direct(self) -> bool:
        """Return True if the call is to the library's sleep itself, not to a helper around it."""
        return public_name(callee_of(self.call)) == self.name

    @property
    def length(self) -> Site[Any] | None:
        """Return the argument that gives the seconds, for a direct call of a library's sleep."""
        is_known = self.name in (*_BLOCKING, *_GREEN, *_ASYNC) and self.is_direct
        return _length_argument(self.call) if is_known else None

    @property
    def is_proven_needed(self) -> bool:
        """Return True if `reactlint prove` has seen a test fail without this sleep."""
        module = self.call.module
        needed = module.project.needed_sleeps
        return bool(needed) and (module.path, self.call.statement.line) in needed

    @property
    def is_virtual(self) -> bool:
        """Return True if no real time passes, because of a virtual clock or a patched sleep."""
        function = self.call.scope
        patched = [patch.path for patch in set_up_of(function).patches("sleep")]
        if self.blocks_the_thread:
            return any(path.split(".")[-2:] == ["time", "sleep"] for path in patched)
        return bool(patched) or has_virtual_loop(function)


@query()
def sleep_words(module: Module) -> frozenset[str]:
    """Return the names under which a module may call a sleep, including aliases and helpers."""
    listed = [name.rpartition(".")[2] for name in module.project.settings.sleep_functions]
    words = [word for pattern in listed for word in module.words if fnmatchcase(word, pattern)]
    helpers = _sleep_helpers_in(module).union(*map(_sleep_helpers_in_layer, layers_of(module)))
    return module.words_among(module.with_aliases([*_WORDS, *words, *helpers]))


@query()
def _sleep_helpers_in_layer(layer: Layer) -> frozenset[str]:
    return frozenset[str]().union(*map(_sleep_helpers_in, layer.modules))


@query()
def _sleep_helpers_in(module: Module) -> frozenset[str]:
    """Return the names of the functions that may do nothing but sleep, and of their fixtures."""
    names = one_line_functions_with(module, "sleep")
    return frozenset(name for name in names if not name.startswith("test"))


def _fixture_around(function: Scope) -> Scope | None:
    return function.parent if function.parent and is_fixture(function.parent) else None


@query(on_cycle=None)
def sleep_at(call: Site[cst.Call]) -> Sleep | None:
    """Return the sleep that a call performs. An async sleep counts only if it is waited for."""
    if last_name(call.node) not in sleep_words(call.module) or call.in_lambda:
        return None
    callee = callee_of(call)
    name = public_name(callee)
    if name in (*_BLOCKING, *_GREEN):
        return _sleep_with_length(call, name) if call.node.args else Sleep(call, name, 0)
    if name in _ASYNC:
        return (
            _sleep_with_length(call, name)
            if _is_waited_for(call) and _only_pauses(call, name)
            else None
        )
    if value_of(call).kind is Kind.COROUTINE and not call.is_awaited:
        return None
    if last_name(call.node) == _PLAYWRIGHT_SLEEP and (
        not callee.is_known or name.startswith("playwright.")
    ):
        return _sleep_with_length(call, f"playwright.{_PLAYWRIGHT_SLEEP}", unit=0.001)
    if is_named(callee, call.module.project.settings.sleep_functions, call.module):
        return _sleep_with_length(call, name)
    return _sleep_in_helper(call, callee)


def _sleep_with_length(call: Site[cst.Call], name: str, unit: float = 1) -> Sleep:
    length = constant(_length_argument(call))
    return Sleep(call, name, length * unit if isinstance(length, int | float) else None)


def _length_argument(call: Site[cst.Call]) -> Site[Any] | None:
    position = int(last_name(call.node) == "deferLater")
    return argument(call, position, "delay", "seconds", "duration", "duetime", "timeout")


def _only_pauses(call: Site[cst.Call], name: str) -> bool:
    """Return True if a call of an async sleep does nothing but let time pass.

    Textual's bare `pause()` waits until the app is idle, and `deferLater` may run a function.
    """
    if not name.endswith("deferLater"):
        return bool(call.node.args)
    work, clock = argument(call, 2, "callable"), argument(call, 0, "clock")
    is_idle = work is None or (type(work.node) is cst.Lambda and work.at(work.node.body).is_literal)
    return is_idle and not (clock and is_instance(value_of(clock), "twisted.internet.task.Clock"))


def _sleep_in_helper(call: Site[cst.Call], callee: Value) -> Sleep | None:
    """Return the sleep in a called function whose body only sleeps.

    The function must either take the length as an argument or be a test helper.
    """
    function = callee.scope if callee.kind is Kind.FUNCTION else None
    statement = only_statement(function.statements) if function else None
    if function is None or statement is None or not call.is_dropped:
        return None
    inner = next(filter(None, map(sleep_at, calls_in(statement, enter(callee, call))[:1])), None)
    if inner is None:
        return None
    takes_length = not statement.reads.isdisjoint(
        signature(function).parameters.keys() - {"self", "cls"}
    )
    is_a_helper = (is_shared(function) or _fixture_around(function)) and is_test_support(
        function, call.module
    )
    return inner._replace(call=call) if takes_length or is_a_helper else None


def _is_waited_for(call: Site[cst.Call]) -> bool:
    """Return True if an async sleep is awaited, returned or run to its end.

    That includes `asyncio.run(sleep(1))`, `await timer(1).pipe(first())` and `timer(1).run()`.
    """
    runner, piped = call.passed_to, call.method_call
    if runner:
        return last_name(runner.node) in ("run", "run_until_complete")
    if piped:
        return piped.is_dropped and (piped.is_awaited or last_name(piped.node) == "run")
    return call.is_awaited or call.statement.keyword == "return"


def sleeps_in(statement: Statement) -> list[Sleep]:
    """Return the sleeps that take place when a statement runs."""
    code = statement.code
    if not any(word in code for word in sleep_words(statement.module)):
        return []
    return [sleep for call in calls_in(statement) if (sleep := sleep_at(call))]
