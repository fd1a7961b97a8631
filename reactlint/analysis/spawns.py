"""Finds the work that a test starts in a task, a thread, a process or a callback."""

from enum import Enum
from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import flow
from reactlint.analysis.clocks import is_event_loop
from reactlint.analysis.helpers import uses_in_helper
from reactlint.analysis.stand_ins import is_reassigned_in_reach, is_replaced
from reactlint.base import limits
from reactlint.base.query import query
from reactlint.config.warning_filters import fails_on_thread_error
from reactlint.inference import Kind, called_name, constant, value_of
from reactlint.inference.marks import marks_on
from reactlint.syntax.nodes import dotted, last_name
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, argument, arguments, calls_in, receiver
from reactlint.syntax.tree import Scope, Statement


class Runner(Enum):
    """What runs spawned work."""

    TASK = "task"
    THREAD = "thread"
    PROCESS = "process"
    JOB = "executor job"
    CALLBACK = "callback"


_LOOP = "asyncio.AbstractEventLoop."
# Each entry gives the runner, and the position and keyword of the argument that holds the work.
_SPAWNERS = {
    "asyncio.create_task": (Runner.TASK, 0, "coro"),
    "asyncio.ensure_future": (Runner.TASK, 0, "coro_or_future"),
    "asyncio.run_coroutine_threadsafe": (Runner.TASK, 0, "coro"),
    _LOOP + "create_task": (Runner.TASK, 0, "coro"),
    _LOOP + "run_in_executor": (Runner.JOB, 1, "func"),
    _LOOP + "call_soon": (Runner.CALLBACK, 0, "callback"),
    _LOOP + "call_soon_threadsafe": (Runner.CALLBACK, 0, "callback"),
    _LOOP + "call_later": (Runner.CALLBACK, 1, "callback"),
    _LOOP + "call_at": (Runner.CALLBACK, 1, "callback"),
    "asyncio.Future.add_done_callback": (Runner.CALLBACK, 0, "fn"),
    "concurrent.futures.Future.add_done_callback": (Runner.CALLBACK, 0, "fn"),
    "concurrent.futures.Executor.submit": (Runner.JOB, 0, "fn"),
    "concurrent.futures.Executor.map": (Runner.JOB, 0, "fn"),
    "threading.Thread": (Runner.THREAD, 1, "target"),
    "threading.Timer": (Runner.THREAD, 1, "function"),
    "multiprocessing.Process": (Runner.PROCESS, 1, "target"),
    "multiprocessing.BaseContext.Process": (Runner.PROCESS, 1, "target"),
}
SPAWN_WORDS = tuple(sorted({name.rpartition(".")[2] for name in _SPAWNERS}))
_DO_NOT_READ_OUTCOME = frozenset(
    """add append cancel cancelled clear close daemon done extend get_name is_alive join kill name
    pid running start terminate""".split()
)


class Spawn(NamedTuple):
    """Work that is started to run concurrently with the test."""

    call: Site[cst.Call]
    runner: Runner
    work: Site[Any]
    """The function to run, or the coroutine if the runner is a task."""
    is_certain: bool
    """This is False if the receiver only looks like an asyncio loop, as Tornado's does."""

    @property
    def is_parallel(self) -> bool:
        return self.runner in (Runner.THREAD, Runner.PROCESS, Runner.JOB)

    @property
    def function(self) -> Scope | None:
        value = value_of(self.work)
        if self.runner is Runner.TASK:
            return value.scope if value.kind is Kind.COROUTINE else None
        return value.function

    @property
    def statements(self) -> list[Statement]:
        """Return the statement of the call, and those of the function that it runs."""
        function = self.function
        return [self.call.statement, *(function.statements if function else ())]

    @property
    def outcome_may_be_read(self) -> bool:
        """Return True if a failure of the work can reach the test. Cancelling reads nothing."""
        if self.runner is Runner.THREAD:
            return _notices_thread_errors(self.call)
        return _may_be_read(self.call, 1)

    @property
    def arguments(self) -> dict[str, Site[Any]]:
        """Return the positional arguments of the work, keyed by parameter name."""
        function = self.function
        parameters = signature(function).positional if function else []
        names = [name for name in parameters if name != "self"]
        return dict(zip(names, self._positional_arguments(), strict=False))

    def _positional_arguments(self) -> list[Site[Any]]:
        if self.runner is Runner.TASK:
            return arguments(self.work) if type(self.work.node) is cst.Call else []
        if self.runner in (Runner.JOB, Runner.CALLBACK):
            given = arguments(self.call)
            return given[given.index(self.work) + 1 :]
        packed = argument(self.call, 2 if last_name(self.call.node) == "Timer" else 3, "args")
        elements = getattr(packed.node, "elements", ()) if packed else ()
        return [self.call.at(element.value) for element in elements]


def spawn_at(call: Site[cst.Call]) -> Spawn | None:
    """Return the work that a call such as `create_task`, `Thread` or `submit` starts."""
    method = last_name(call.node)
    if method not in call.module.with_aliases(SPAWN_WORDS):
        return None
    name, owner = called_name(call), receiver(call)
    is_certain = name in _SPAWNERS
    if not is_certain and owner and not name:
        if method == "add_done_callback":
            name = "asyncio.Future.add_done_callback"
        elif is_event_loop(owner) or value_of(owner).origin.startswith("tornado.ioloop."):
            name = _LOOP + method
    if name not in _SPAWNERS or is_reassigned_in_reach(call):
        return None
    runner, position, keyword = _SPAWNERS[name]
    work = argument(call, position, keyword)
    return Spawn(call, runner, work, is_certain) if work else None


@query(on_cycle=[])
def spawns_in(function: Scope) -> list[Spawn]:
    """Return the work that a function starts, in order."""
    names = function.module.words_among(function.module.with_aliases(SPAWN_WORDS))
    mentions = {statement for name in names for statement in function.mentioning(name)}
    own = [statement for statement in mentions if statement.scope is function]
    own.sort(key=lambda statement: statement.index)
    calls = (call for statement in limits.HORIZON.first(own) for call in calls_in(statement))
    return [spawn for call in calls if (spawn := spawn_at(call))]


def _notices_thread_errors(call: Site[cst.Call]) -> bool:
    """Return True if the test catches the errors of threads, or pytest fails the run on them."""
    contexts = (last_name(context.node) for context in flow.enclosing_contexts(call.statement))
    if "excepthook" in call.module.words or "catch_threading_exception" in contexts:
        return True
    # pytest applies the nearest decorator first, and the marks of the class and module after it.
    marks = [mark for scope in call.scope.outward() for mark in marks_on(scope)]
    calls = filter(None, (mark.call for mark in marks if "filterwarnings" in mark.names))
    filters = [str(constant(given)) for mark in calls for given in arguments(mark)]
    return fails_on_thread_error(call.module.project.layout.pytest, filters) or is_replaced(call)


def _may_be_read(handle: Site[Any], hops: int) -> bool:
    """Return True if a task, process or future goes to anything that may read its outcome."""
    parent = handle.parent
    if parent is None or limits.HANDOVERS.is_passed_by(hops):
        return True
    match parent.node:
        case cst.Expr() | cst.Assert() | cst.UnaryOperation() | cst.Comparison() | cst.If():
            return False
        case cst.Attribute(attr=attribute):
            return attribute.value not in _DO_NOT_READ_OUTCOME
        case cst.Assign() | cst.AnnAssign():
            return _is_read_through(handle.stored_as, handle, hops)
        case cst.For(target=target) | cst.CompFor(target=target):
            return _is_read_through(dotted(target), handle, hops)
        case cst.Element() | cst.List() | cst.Tuple() | cst.ListComp() | cst.Subscript():
            return _may_be_read(parent, hops)
        case cst.Arg() if (uses := uses_in_helper(handle)) is not None:
            return any(_may_be_read(use, hops + 1) for use in uses)
        case cst.Arg() if outer_call := handle.passed_to:
            container = receiver(outer_call)
            if container and last_name(outer_call.node) in ("append", "add"):
                return _is_read_through(dotted(container.node), handle, hops)
            return last_name(outer_call.node) != "len"
    return True


def _is_read_through(name: str, handle: Site[Any], hops: int) -> bool:
    """Return True if some use of the variable that holds a handle may read its outcome."""
    if not name.removeprefix("self.").isidentifier():
        return True
    functions = [scope for scope in handle.scope.outward() if scope.is_function]
    within = handle.module.scope if "." in name or not functions else functions[-1]
    uses = (use for use in flow.uses_of(name, within) if use != handle)
    return flow.has_too_many_uses(name, within) or any(_may_be_read(use, hops + 1) for use in uses)
