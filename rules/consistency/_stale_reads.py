"""Find the reads of a known store that may not see an earlier write yet."""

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

from ._accesses import Access, accesses_at, is_named_as_a_barrier
from ._answers import check_of, errors_expected_of
from ._call_patterns import Match, match
from ._places import name_different_places, name_the_same_place
from ._reach import called_names, reading_names, settling_names, stores_in_reach, writing_names
from ._stand_ins import is_consistent, is_mocked
from ._stores import is_client_source

_MAX_PENDING_WRITES = 30


class StaleRead(NamedTuple):
    store: Store
    write: Step
    read: Step

    @property
    def calls(self) -> tuple[Site[cst.Call], Site[cst.Call]]:
        """Return the calls that lead to the write and the read, where their paths part."""
        pairs = list(zip(self.write.path, self.read.path, strict=False))
        depth = next(
            (index for index, (one, other) in enumerate(pairs) if one != other), len(pairs) - 1
        )
        module = self.read.path[0].module
        return next(pair for pair in reversed(pairs[: depth + 1]) if pair[1].module is module)


class _Write(NamedTuple):
    step: Step
    access: Access


class WriteTracker:
    """A walk through one function's steps that tracks the writes which nothing has waited for."""

    def __init__(self, function: Scope) -> None:
        self._function, self._module = function, function.module
        self._stores = stores_in_reach(function.module)
        self._writing_names = writing_names(function.module)
        self._pending: list[_Write] = []
        self._seen: dict[tuple[Store, str], Access] = {}
        self._found: list[StaleRead] = []
        self._latest: StaleRead | None = None
        """The last stale read that was found, until the next write."""
        self._has_waited = False
        self.helpers: set[Scope] = set()

    def stale_reads(self) -> list[StaleRead]:
        for step in steps_of(self._function).following(self._goes_into, self._reads):
            if accesses := accesses_at(step.call, self._stores):
                self._record_call(step, accesses)
            elif (self._pending or self._latest) and self._may_be_a_hidden_barrier(step):
                self._pending, self._has_waited = [], True
            elif helper := helper_behind(step.call.at(step.call.node.func)):
                self.helpers.add(helper)
        return self._found

    def _is_wanted(self, names: Iterable[str]) -> bool:
        """Return True if code with these names is worth parsing. After a write, all code is."""
        return bool(self._pending or self._latest) or not self._writing_names.isdisjoint(names)

    def _reads(self, statement: Statement) -> bool:
        return self._is_wanted(called_names(statement))

    def _goes_into(self, step: Step) -> bool:
        body = step.callee.scope
        return (
            self._is_wanted([last_name(step.call.node)])
            and not (body and is_client_source(body.module))
            and not accesses_at(step.call, self._stores)
        )

    def _record_call(self, step: Step, accesses: list[Access]) -> None:
        """Update the pending writes for one call, and record any stale read that it makes."""
        self._seen.update({(access.store, access.method): access for access in accesses})
        writes = [access for access in accesses if access.writes and not errors_expected_of(step)]
        barrier = next((access for access in accesses if access.may_settle), None)
        # A call that both reads and writes selects its items before it waits.
        if not writes and (barrier or step.is_polled):
            self._settle(barrier or accesses[0])
        for read in (access for access in accesses if access.lags):
            self._read(step, read)
        if writes and barrier:
            self._settle(barrier)
        elif writes:
            lagging = (write for write in writes if not is_consistent(write, self._function))
            self._pending = self._pending[-_MAX_PENDING_WRITES:] + [
                _Write(step, write) for write in lagging
            ]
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
        """Forget the writes that a barrier covers.

        A wait for one write's task covers the writes up to that one. Any other barrier covers the
        writes to its own index.
        """
        self._has_waited = True
        if not self._pending:
            return
        variables = (name for given in arguments(barrier.call) for name in given.variables)
        use = barrier.call.statement
        sources = {source for name in variables for source in flow.definitions_reaching(name, use)}
        calls = enumerate((write.step.call for write in self._pending), 1)
        tasks = (count for count, call in calls if call.stored_as and call.statement in sources)
        up_to = max(tasks, default=0) if "wait" in vocabulary.words_of(barrier.method) else 0
        self._pending = [
            write
            for count, write in enumerate(self._pending, 1)
            if not barrier.shares_a_server_with(write.access)
            or (count > up_to if up_to else name_different_places(barrier, write.access))
        ]

    def _missed_by(self, step: Step, read: Access) -> StaleRead | None:
        """Return the latest pending write that a read may miss, with that read."""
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
        """Return True if the read can follow the write with no barrier in between."""
        if found.read.path[0].module is not self._module:
            return False
        written, read = (call.statement for call in found.calls)
        if len(set(found.calls)) == 1 or in_cleanup(read):
            return False
        if written.scope is read.scope and flow.in_other_branch(written, read):
            return False
        return settling_names(self._module).isdisjoint(_wrappers_that_end_between(found))

    def _lags_here(self, found: StaleRead, read: Access) -> bool:
        """Return True unless the test has made this store consistent, or has mocked it."""
        store = read.store
        own = [access for access in self._seen.values() if access.shares_a_client_with(read)]
        if any(access.matches(store.consistent_when) for access in own):
            return False
        needs = store.lagged_only_after
        if needs and not any(access.matches(needs) is Match.YES for access in own):
            return False
        return not is_mocked(read, (found.write, found.read), self._function, self.helpers)

    def _may_be_a_hidden_barrier(self, step: Step) -> bool:
        """Return True for a call that cannot be followed, and is named or used like a barrier."""
        name, callee = last_name(step.call.node), step.callee
        taken_from = [value.site for value in callee.trail()]
        asked = (write.access.store for write in self._pending if write.step.call in taken_from)
        if any(match(store.barriers, name, [step.call]) for store in asked):
            return True  # This is a barrier on the write's own result.
        if self._goes_into(step) and step.can_be_followed:
            return False
        if is_named_as_a_barrier(step.call):
            return True
        if callee.origin.partition(".")[0] in sys.stdlib_module_names or name.startswith("assert"):
            return False
        is_ours = callee.scope is not None or (callee.name and not callee.is_known)
        if is_ours and name in settling_names(self._module) | reading_names(self._module):
            return True
        clients = [write.access.client.identity for write in self._pending]
        given = (value_of(passed).identity for passed in arguments(step.call))
        return step.is_polled or any(identity in clients for identity in given)


def _expects_a_change(first: Step, second: Step) -> bool:
    """Return True if the second step repeats the first read, and checks for something else."""
    if flow.access_path(first.call) != flow.access_path(second.call):
        return False
    before, after = check_of(first), check_of(second)
    return bool(before and after and Site.of(before).shape != Site.of(after).shape)


def _wrappers_that_end_between(found: StaleRead) -> Iterator[str]:
    """Yield the names of the context managers and decorators around the write, but not the read."""
    for call in found.write.path:
        if all(call.scope is not other.scope for other in found.read.path):
            yield from (name for mark in marks_of(call.scope) for name in mark.names)
        for context in flow.enclosing_contexts(call.statement):
            if not any(context.statement.contains(other.statement) for other in found.read.path):
                yield last_name(context.node)
