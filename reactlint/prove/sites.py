"""The sleeps to judge, and their files with a probe around each."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reactlint.analysis.polls import is_fixed_wait
from reactlint.analysis.sleeps import Sleep, sleep_words, sleeps_in
from reactlint.inference import callee_of
from reactlint.prove.probe.sleeps import NAME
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
    """In source order."""
    lines = {line for word in sleep_words(module) for line in module.mentioning(word)}
    sleeps = (sleep for line in lines for sleep in sleeps_in(line))
    return sorted(filter(is_fixed_wait, sleeps), key=lambda sleep: sleep.call.offsets)


def candidates_in(modules: Iterable[Module]) -> list[Candidate]:
    """A helper that only sleeps is judged where it is called."""
    sleeps = [sleep for module in modules for sleep in fixed_waits(module)]
    callees = (callee_of(sleep.call).scope for sleep in sleeps if not sleep.is_direct)
    helpers = {(it.module.path, it.dotted_name) for it in callees if it}
    own = (it for it in sleeps if (it.call.module.path, it.call.scope.dotted_name) not in helpers)
    return [Candidate(*it) for it in enumerate(own)]


def instrumented(module: Module, candidates: Iterable[Candidate]) -> str:
    """Every line keeps its number."""
    text = module.text
    insertions = (it for candidate in candidates for it in _insertions(candidate))
    for offset, addition in sorted(insertions, reverse=True):
        text = text[:offset] + addition + text[offset:]
    return text


def _insertions(candidate: Candidate) -> Iterator[tuple[int, str]]:
    number, sleep = candidate
    call, library = sleep.call, sleep.name.partition(".")[0]
    if sleep.length:
        wrapped, opening = sleep.length, f"length({number}"
    else:
        wrapped = call.at(call.node.func)
        opening = f"{'awaited' if call.is_awaited else 'call'}({number}, {library!r}"
    start, end = wrapped.offsets
    yield start, f"{NAME}.{opening}, ("
    yield end, "))"
