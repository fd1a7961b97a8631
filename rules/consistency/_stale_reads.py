"""Reads of a known store that may not see an earlier write yet."""

import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import libcst as cst

from reactlint.api import (
    Scope,
    Site,
    Statement,
    Step,
    Store,
    arguments,
    flow,
    helper_behind,
    in_cleanup,
    last_name,
    marks_of,
    steps_of,
    value_of,
    vocabulary,
)

from ._accesses import Access, accesses_at
from ._answers import check_of, errors_expected_of
from ._call_patterns import Match, match
from ._places import name_different_places, name_the_same_place
from ._reach import names_in, reading_names, settling_names, stores_in_reach, writing_names
from ._stand_ins import is_consistent, is_mocked
from ._stores import is_client_source
from ._waits import is_named_as_a_wait

_REMEMBERED = 30


class StaleRead(NamedTuple):
    store: Store
    write: Step
    read: Step

    @property
    def parting(self) -> tuple[Site[cst.Call], Site[cst.Call]]:
        """The two calls in the innermost function of the linted file that leads to both."""
        pairs = list(zip(self.write.path, self.read.path, strict=False))
        depth = next((at for at, (a, b) in enumerate(pairs) if a != b), len(pairs) - 1)
        module = self.read.path[0].module
        return next(it for it in reversed(pairs[: depth + 1]) if it[1].module is module)


class _Write(NamedTuple):
    step: Step
    access: Access


class Replay:
    """Goes through one function's steps, and keeps the writes that nothing has waited for."""

    def __init__(self, function: Scope) -> None:
        self._function, self._module = function, function.module
        self._stores = stores_in_reach(function.module)
        self._writing_names = writing_names(function.module)
        self._pending: list[_Write] = []
        self._seen: dict[tuple[Store, str], Access] = {}
        self._found: list[StaleRead] = []
        self._latest: StaleRead | None = None
        """The last of those, until the next write."""
        self._has_waited = False
        self.helpers: set[Scope] = set()

    def stale_reads(self) -> list[StaleRead]:
        for step in steps_of(self._function).following(self._goes_into, self._reads):
            if accesses := accesses_at(step.call, self._stores):
                self._follow(step, accesses)
            elif (self._pending or self._latest) and self._may_wait_unseen(step):
                self._pending, self._has_waited = [], True
            elif helper := helper_behind(step.call.at(step.call.node.func)):
                self.helpers.add(helper)
        return self._found

    def _is_wanted(self, names: Iterable[str]) -> bool:
        """Until there is a write, only what may lead to one is worth parsing."""
        return bool(self._pending or self._latest) or not self._writing_names.isdisjoint(names)

    def _reads(self, statement: Statement) -> bool:
        return self._is_wanted(names_in(statement))

    def _goes_into(self, step: Step) -> bool:
        body = step.callee.scope
        return (
            self._is_wanted([last_name(step.call.node)])
            and not (body and is_client_source(body.module))
            and not accesses_at(step.call, self._stores)
        )

    def _follow(self, step: Step, accesses: list[Access]) -> None:
        """One call, as each profile of its client sees it."""
        self._seen.update({(it.store, it.method): it for it in accesses})
        writes = [it for it in accesses if it.writes and not errors_expected_of(step)]
        barrier = next((it for it in accesses if it.may_settle), None)
        # A read that is also a write makes its selection before it waits.
        if not writes and (barrier or step.is_polled):
            self._settle(barrier or accesses[0])
        for read in (it for it in accesses if it.lags):
            self._read(step, read)
        if writes and barrier:
            self._settle(barrier)
        elif writes:
            lagging = (it for it in writes if not is_consistent(it, self._function))
            self._pending = [*self._pending[-_REMEMBERED:], *(_Write(step, it) for it in lagging)]
        self._latest = None if writes else self._latest

    def _read(self, step: Step, read: Access) -> None:
        if self._latest and self._has_waited and _expects_a_change(self._latest.read, step):
            self._found.pop()  # The test is about the lag itself.
            self._latest = None
        if found := self._missed_by(step, read):
            self._settle(read)  # One write gives one finding.
            self._found.append(found)
            self._latest, self._has_waited = found, False

    def _settle(self, barrier: Access) -> None:
        """A wait for one write's task covers the writes up to it; any other, its own index."""
        self._has_waited = True
        if not self._pending:
            return
        given = frozenset[str]().union(*(it.variables for it in arguments(barrier.call)))
        binder = next((it for it in flow.before(barrier.call.statement) if it.binds & given), None)
        tasks = (
            count
            for count, write in enumerate(self._pending, 1)
            if write.step.call.statement is binder and write.step.call.stored_as in given
        )
        up_to = max(tasks, default=0) if "wait" in vocabulary.words_of(barrier.method) else 0
        self._pending = [
            write
            for count, write in enumerate(self._pending, 1)
            if not barrier.shares_a_server_with(write.access)
            or (count > up_to if up_to else name_different_places(barrier, write.access))
        ]

    def _missed_by(self, step: Step, read: Access) -> StaleRead | None:
        for write in reversed(self._pending):
            found = StaleRead(read.store, write.step, step)
            if (
                write.access.shares_a_client_with(read)
                and name_the_same_place(write.access, read)
                and self._is_a_race(found)
                and check_of(step, read.writes)
                and self._lags_here(found, read)
            ):
                return found
        return None

    def _is_a_race(self, found: StaleRead) -> bool:
        if found.read.path[0].module is not self._module:
            return False
        written, read = (call.statement for call in found.parting)
        if len(set(found.parting)) == 1 or in_cleanup(read):
            return False
        if written.scope is read.scope and flow.in_other_branch(written, read):
            return False
        return settling_names(self._module).isdisjoint(_wrappers_that_end_between(found))

    def _lags_here(self, found: StaleRead, read: Access) -> bool:
        store = read.store
        own = [it for it in self._seen.values() if it.shares_a_client_with(read)]
        if any(it.matches(store.consistent_when) for it in own):
            return False
        needs = store.lagged_only_after
        if needs and not any(it.matches(needs) is Match.YES for it in own):
            return False
        return not is_mocked(read, (found.write, found.read), self._function, self.helpers)

    def _may_wait_unseen(self, step: Step) -> bool:
        """A call that cannot be followed, and that is named or used like a barrier."""
        name, callee = last_name(step.call.node), step.callee
        taken_from = [it.site for it in callee.trail()]
        asked = (it.access.store for it in self._pending if it.step.call in taken_from)
        if any(match(store.barriers, name, [step.call]) for store in asked):
            return True  # A barrier on the write's own result.
        if self._goes_into(step) and step.can_be_followed:
            return False
        if is_named_as_a_wait(step.call):
            return True
        if callee.origin.partition(".")[0] in sys.stdlib_module_names or name.startswith("assert"):
            return False
        is_ours = callee.scope is not None or (callee.name and not callee.is_known)
        if is_ours and name in settling_names(self._module) | reading_names(self._module):
            return True
        clients = [write.access.client.identity for write in self._pending]
        given = (value_of(it).identity for it in arguments(step.call))
        return step.is_polled or any(it in clients for it in given)


def _expects_a_change(first: Step, second: Step) -> bool:
    """The same read again, with another check."""
    if first.path[0].shape != second.path[0].shape:
        return False
    before, after = check_of(first), check_of(second)
    return bool(before and after and Site.of(before).shape != Site.of(after).shape)


def _wrappers_that_end_between(found: StaleRead) -> Iterator[str]:
    """The names of the context managers and decorators around the write but not the read."""
    for call in found.write.path:
        if all(call.scope is not it.scope for it in found.read.path):
            yield from (name for mark in marks_of(call.scope) for name in mark.names)
        for context in flow.enclosing_contexts(call.statement):
            if not any(context.statement.contains(it.statement) for it in found.read.path):
                yield last_name(context.node)
