"""Find the sleeps to judge, and put the probe's calls around each."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis.polls import is_fixed_wait
from reactlint.analysis.sleeps import Sleep, sleep_words, sleeps_in
from reactlint.inference import callee_of
from reactlint.prove.instrumenting import Wrapping, wrapped
from reactlint.prove.probe.sleeps import SLEEPS
from reactlint.syntax.site import Site, argument
from reactlint.syntax.tree import Module


class Candidate(NamedTuple):
    number: int
    sleep: Sleep

    @property
    def path(self) -> str:
        return self.sleep.call.module.path

    @property
    def line(self) -> int:
        call = self.sleep.call
        return call.module.position(call.offsets[0])[0]


def fixed_waits(module: Module) -> list[Sleep]:
    """Return the module's fixed sleeps in source order."""
    statements = {found for word in sleep_words(module) for found in module.mentioning(word)}
    sleeps = (sleep for statement in statements for sleep in sleeps_in(statement))
    return sorted(filter(is_fixed_wait, sleeps), key=lambda sleep: sleep.call.offsets)


def candidates_in(modules: Iterable[Module]) -> list[Candidate]:
    """Return the sleeps to judge. A helper that only sleeps is judged where it is called."""
    sleeps = [sleep for module in modules for sleep in fixed_waits(module)]
    callees = (callee_of(sleep.call).scope for sleep in sleeps if not sleep.is_direct)
    helpers = {(callee.module.path, callee.dotted_name) for callee in callees if callee}
    judged = (
        sleep
        for sleep in sleeps
        if (sleep.call.module.path, sleep.call.scope.dotted_name) not in helpers
        and not _gives_a_result(sleep)
    )
    return [Candidate(number, sleep) for number, sleep in enumerate(judged)]


def _gives_a_result(sleep: Sleep) -> bool:
    """Return True for `value = await asyncio.sleep(1, result)`, which cannot be removed."""
    has_result = sleep.name == "asyncio.sleep" and argument(sleep.call, 1, "result") is not None
    return has_result and not sleep.call.is_dropped


def instrumented(module: Module, candidates: Iterable[Candidate]) -> str:
    """Return the module's source with the probe's calls. Every line keeps its number."""
    return wrapped(module.text, (each for found in candidates for each in _wrappings(found)))


def _wrappings(candidate: Candidate) -> Iterator[Wrapping]:
    number, sleep = candidate
    call, library = sleep.call, sleep.name.partition(".")[0]
    wait = _whole_wait(call)
    is_returned = wait == call and call.statement.keyword == "return"
    stand_in = f"{SLEEPS}.nothing()" if is_returned and not sleep.blocks_the_thread else "None"
    yield Wrapping(*wait.offsets, f"({stand_in} if {SLEEPS}.is_removed({number}) else (", "))")
    if sleep.length:
        yield Wrapping(*sleep.length.offsets, f"{SLEEPS}.length({number}, (", "))")
    else:
        opening = f"{SLEEPS}.{'awaited' if call.is_awaited else 'call'}({number}, {library!r}, ("
        yield Wrapping(*call.at(call.node.func).offsets, opening, "))")


def _whole_wait(call: Site[cst.Call]) -> Site[Any]:
    """Return what goes when the sleep is deleted: also its `await`, or the call that runs it."""
    runner = call.passed_to or call.method_call
    wait: Site[Any] = runner if runner and runner.is_dropped else call
    if wait.is_awaited and wait.parent:
        wait = wait.parent
    return wait.parent if type(wait.node) is cst.From and wait.parent else wait
