"""Loops that wait for a condition."""

from typing import NamedTuple

import libcst as cst

from reactlint.analysis import flow, vocabulary
from reactlint.analysis.clocks import reads_the_clock
from reactlint.inference import constant
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, calls_in
from reactlint.syntax.tree import Statement


class Poll(NamedTuple):
    loop: Statement

    @property
    def exits(self) -> list[Statement]:
        """Its `return` and `break` statements."""
        return [
            line
            for line in self.loop.inside()
            if line.keyword == "return"
            or (line.keyword == "break" and flow.enclosing_loop(line) is self.loop)
        ]

    @property
    def has_no_condition(self) -> bool:
        """`while True`."""
        node = self.loop.node
        return type(node) is cst.While and constant(Site(node.test, self.loop)) in (True, 1)

    @property
    def is_bounded(self) -> bool:
        """Whether it ends by itself when what it waits for never happens."""
        loop = self.loop
        if loop.keyword == "for":
            return any(last_name(call.node) == "range" for call in calls_in(loop))
        tests = [loop, *(line for line in loop.inside() if line.keyword in ("if", "assert"))]
        return any(map(self.counts_down, tests))

    def counts_down(self, test: Statement) -> bool:
        """Whether an `if` or `while` watches the clock, or a counter that the loop changes."""
        steps = [line for line in self.loop.inside() if line.binds and _measures_progress(line)]
        return _is_timed(test) or any(test.mentions(step.binds) for step in steps)


def _is_timed(statement: Statement) -> bool:
    return any(map(reads_the_clock, calls_in(statement)))


def _measures_progress(step: Statement) -> bool:
    operator = step.node.operator if type(step.node) is cst.AugAssign else None
    return isinstance(operator, cst.AddAssign | cst.SubtractAssign) or _is_timed(step)


def poll_at(loop: Statement) -> Poll | None:
    """For a loop that ends on a condition, or that is named as a series of tries."""
    if loop.keyword not in flow.LOOPS:
        return None
    is_poll = (
        loop.keyword == "while"
        or any(line.keyword in ("break", "return", "raise") for line in loop.inside())
        or any(it.node.value in vocabulary.POLLING for it in Site.of(loop).find(cst.Name))
    )
    return Poll(loop) if is_poll else None


def in_poll(statement: Statement) -> bool:
    """Whether it is repeated until something holds. The condition of a `while` is, too."""
    return statement.keyword == "while" or any(map(poll_at, statement.ancestors()))
