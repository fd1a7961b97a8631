"""Calls that only let time pass."""

from fnmatch import fnmatchcase
from typing import NamedTuple

import libcst as cst

from reactlint.analysis.clocks import has_virtual_loop
from reactlint.analysis.set_up import set_up_of
from reactlint.base.query import query
from reactlint.inference import Kind, callee_of, constant, is_named, value_of
from reactlint.inference.naming import public_name
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, argument, calls_in
from reactlint.syntax.tree import Module, Statement

_BLOCKING = ("time.sleep",)
_GREEN = ("gevent.sleep", "gevent.hub.sleep", "eventlet.sleep")
_ASYNC = (
    "asyncio.sleep", "anyio.sleep", "trio.sleep", "tornado.gen.sleep", "curio.sleep",
    "reactivex.timer",
)  # fmt: skip


class Sleep(NamedTuple):
    call: Site[cst.Call]
    name: str
    seconds: float | None

    @property
    def blocks_the_thread(self) -> bool:
        return self.name in _BLOCKING

    @property
    def is_virtual(self) -> bool:
        """No real time passes: the loop's clock jumps, or the sleep is patched."""
        function = self.call.scope
        patched = [patch.path for patch in set_up_of(function).patches("sleep")]
        if self.blocks_the_thread:
            return any(path.split(".")[-2:] == ["time", "sleep"] for path in patched)
        return bool(patched) or has_virtual_loop(function)


@query()
def sleep_words(module: Module) -> frozenset[str]:
    """The words by which a module can call a sleep."""
    listed = [name.rpartition(".")[2] for name in module.project.settings.sleep_functions]
    words = [word for pattern in listed for word in module.words if fnmatchcase(word, pattern)]
    return module.with_aliases(["sleep", "timer", *words])


def sleep_at(call: Site[cst.Call]) -> Sleep | None:
    """A sleep that takes place here: called, and awaited if it has to be."""
    if last_name(call.node) not in sleep_words(call.module):
        return None
    callee = callee_of(call)
    name = public_name(callee)
    if name in _ASYNC:
        if not _is_waited_out(call):
            return None
    elif name not in (*_BLOCKING, *_GREEN):
        if not is_named(callee, call.module.project.settings.sleep_functions, call.module):
            return None
        if value_of(call).kind is Kind.COROUTINE and not call.is_awaited:
            return None
    length = argument(call, 0, "delay", "seconds", "duration", "duetime")
    seconds = constant(length) if length else 0 if name in _GREEN else None
    return Sleep(call, name, seconds if isinstance(seconds, int | float) else None)


def _is_waited_out(call: Site[cst.Call]) -> bool:
    """Also `asyncio.run(sleep(1))`, `await timer(1).pipe(first())` and `timer(1).run()`."""
    runner, piped = call.passed_to, call.method_call
    if runner:
        return last_name(runner.node) in ("run", "run_until_complete")
    if piped:
        return piped.is_dropped and (piped.is_awaited or last_name(piped.node) == "run")
    return call.is_awaited


def sleeps_in(statement: Statement) -> list[Sleep]:
    """The sleeps that take place when a statement runs."""
    code = statement.code
    if not any(word in code for word in sleep_words(statement.module)):
        return []
    return [sleep for call in calls_in(statement) if (sleep := sleep_at(call))]
