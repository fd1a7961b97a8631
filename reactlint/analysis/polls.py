"""Recognises polls: loops that wait for a condition, and the callables that they retry."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import flow, vocabulary
from reactlint.analysis.clocks import reads_the_clock
from reactlint.analysis.references import references
from reactlint.analysis.roles import in_test_flow
from reactlint.analysis.sleeps import Sleep, sleeps_in
from reactlint.base.query import query
from reactlint.inference import Value, called_name, callee_of
from reactlint.inference.collection import is_test
from reactlint.inference.marks import decorators_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, argument, calls_in
from reactlint.syntax.tree import Scope, Statement


class Poll(NamedTuple):
    """A loop that repeats until a condition holds."""

    loop: Statement

    @property
    def exits(self) -> list[Statement]:
        """Return the `return` and `break` statements that end the loop."""
        return flow.exits_of(self.loop)

    @property
    def has_no_condition(self) -> bool:
        """Return True if the loop is `while True`."""
        return flow.is_always_entered(self.loop)

    @property
    def is_bounded(self) -> bool:
        """Return True if the loop ends even when its condition never holds."""
        loop = self.loop
        if loop.keyword == "for":
            return any(last_name(call.node) == "range" for call in calls_in(loop))
        tests = [loop, *(test for test in loop.inside() if test.keyword in ("if", "assert"))]
        return any(map(self.is_limit_test, tests))

    @property
    def conditions(self) -> list[Statement]:
        """Return the `if` and `while` headers that test the awaited condition."""
        conditions = [guard for guard in self._exit_guards if not self.is_limit_test(guard)]
        if type(self.loop.node) is cst.While and not self.has_no_condition:
            is_combined = type(self.loop.node.test) is cst.BooleanOperation
            conditions += [self.loop] if is_combined or not self.is_limit_test(self.loop) else []
        return conditions

    @property
    def timeout_edges(self) -> list[flow.Edge]:
        """Return the edges that are taken when the loop runs out of time or of attempts."""
        loop = self.loop
        runs_out = loop.keyword == "for" or self.is_limit_test(loop)
        edges = flow.edges_around(loop) if runs_out else []
        for guard in filter(self.is_limit_test, self._exit_guards):
            arms = (exit_.parent for exit_ in self.exits if exit_.parent)
            is_on_true = guard in arms
            edges += flow.edges_into(guard) if is_on_true else flow.edges_around(guard)
        return edges

    @property
    def _exit_guards(self) -> list[Statement]:
        """Return the `if` and `elif` headers that decide whether an exit is taken."""
        arms = (statement.parent for statement in self.exits if statement.parent)
        guards = (arm if arm.keyword == "elif" else arm.opener for arm in arms)
        return list(dict.fromkeys(guard for guard in guards if guard.keyword in ("if", "elif")))

    def is_limit_test(self, test: Statement) -> bool:
        """Return True if an `if` or `while` reads the clock, or a counter that the loop updates."""
        steps = [step for step in self.loop.inside() if step.binds and _measures_progress(step)]
        return _reads_clock(test) or any(test.mentions(step.binds) for step in steps)


def _reads_clock(statement: Statement) -> bool:
    return any(map(reads_the_clock, calls_in(statement)))


def _measures_progress(step: Statement) -> bool:
    """Return True if a statement reads the clock, or updates a counter with `+=` or `-=`."""
    operator = step.node.operator if type(step.node) is cst.AugAssign else None
    return isinstance(operator, cst.AddAssign | cst.SubtractAssign) or _reads_clock(step)


def poll_at(loop: Statement) -> Poll | None:
    """Return the poll for a `while`, or for a `for` that can exit early or is named as a retry."""
    if loop.keyword not in flow.LOOPS:
        return None
    is_poll = (
        loop.keyword == "while"
        or any(statement.keyword in ("break", "return", "raise") for statement in loop.inside())
        or _is_named_as_retry(loop)
    )
    return Poll(loop) if is_poll else None


def _is_named_as_retry(loop: Statement) -> bool:
    """Return True if a loop is driven by something named like `Retrying()` or `MAX_RETRIES`."""
    driver = loop.node.iter if loop.keyword == "for" else loop.node.test
    names = flow.non_local_names_in(flow.source_of(Site(driver, loop)).statement)
    return any(name.text in vocabulary.POLLING for name in names)


def in_poll(at: Statement | Site[Any]) -> bool:
    """Return True if code is repeated by a poll: in its body, its condition or a polled callable.

    Pass a site if the code may be in a lambda, because a statement cannot show that.
    """
    statement = at if isinstance(at, Statement) else at.statement
    return any(_polls_around(statement)) or _is_in_a_polled_callable(at)


def _polls_around(statement: Statement) -> Iterator[Poll]:
    own = [statement] if statement.keyword == "while" else []
    return filter(None, map(poll_at, (*own, *statement.ancestors())))


def _is_in_a_polled_callable(at: Statement | Site[Any]) -> bool:
    around = at.ancestors() if isinstance(at, Site) else ()
    lambdas = (ancestor for ancestor in around if type(ancestor.node) is cst.Lambda)
    return any(map(is_polled, lambdas)) or _is_only_polled(at.scope)


@query(on_cycle=False)
def _is_only_polled(function: Scope) -> bool:
    """Return True if a function has a retry decorator, or if every use of it is polled.

    A test never counts. Rerunning it repeats its actions too, so it waits for nothing.
    """
    if not function.is_function or is_test(function):
        return False
    if any(_decorator_polls(mark.value, mark.spelling) for mark in decorators_of(function)):
        return True
    return {is_polled(use) for use in references(function)} == {True}


def _decorator_polls(decorator: Value, spelling: str) -> bool:
    return f"{decorator.name}.{spelling}" in vocabulary.POLLING or (
        decorator.name.partition(".")[0] in vocabulary.POLLER
    )


@query(on_cycle=False)
def is_polled(function: Site[Any]) -> bool:
    """Return True if a poll calls the callable that an expression evaluates to."""
    if function.called_as:
        return _is_retried(function)
    if outer_call := function.passed_to:
        is_partial = called_name(outer_call) == "functools.partial"
        return is_polled(outer_call) if is_partial else _polls_its_argument(outer_call, function)
    name = function.stored_as
    return bool(name) and any(map(is_polled, flow.uses_of(name, function.scope)))


def _is_retried(use: Site[Any]) -> bool:
    """Return True if a poll retries this use. A loop that only iterates over items does not."""
    is_condition = use.statement.keyword in ("while", "if")
    return _is_in_a_polled_callable(use) or any(
        (is_condition and poll.loop.keyword == "while")
        or poll.is_bounded
        or _is_named_as_retry(poll.loop)
        or any(map(sleeps_in, poll.loop.inside()))
        for poll in _polls_around(use.statement)
    )


def _polls_its_argument(call: Site[cst.Call], given: Site[Any]) -> bool:
    """Return True if the called function polls the callable that it is given.

    The function's name is evidence only if its body does not show what happens to the argument.
    """
    callee = callee_of(call)
    uses = list(_uses_of_argument(callee, call, given))
    if any(_is_retried(use) or is_polled(use) for use in uses):
        return True
    if uses and all(use.called_as and use.scope is callee.function for use in uses):
        return False
    names = [callee.name, *(part.node.value for part in call.at(call.node.func).find(cst.Name))]
    return any(name in vocabulary.POLLING or name in vocabulary.POLLER for name in names)


def _uses_of_argument(callee: Value, call: Site[cst.Call], given: Site[Any]) -> Iterator[Site[Any]]:
    """Yield the uses, in the callee's body, of the parameter that receives `given`."""
    if function := callee.function:
        parameters = signature(function).parameters.values()
        for position, parameter in enumerate(parameters, -1 if callee.bound else 0):
            if argument(call, position, parameter.name) == given:
                yield from flow.uses_of(parameter.name, function)


def is_fixed_wait(sleep: Sleep) -> bool:
    """Return True if a sleep takes real time in the test flow, outside any poll."""
    statement = sleep.call.statement
    return (
        sleep.seconds != 0
        and not in_poll(statement)
        and in_test_flow(statement)
        and not sleep.is_virtual
    )
