"""Find assertions in a `raises` block that come after the last step which can raise."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Rewrite,
    Site,
    Statement,
    Style,
    argument,
    called_name,
    checks_in,
    claims_among,
    constant,
    edits,
    flow,
)

from ._raising_steps import may_raise, may_raise_on_exit, needs_the_block

_EXCEPTION_INFO = frozenset(
    "errisinstance exconly getrepr group_contains match tb traceback type typename value".split()
)


def dead_assertions(raises: Site[Any]) -> Iterator[Fault]:
    """Yield a fault for the first assertion in the block that a passing test cannot reach."""
    block = raises.statement
    contexts = flow.with_items(block)
    if any(map(may_raise_on_exit, contexts[contexts.index(raises) + 1 :])):
        return
    step = next((inner for inner in reversed([*block.inside()]) if may_raise(inner, raises)), None)
    if step is None:
        return
    # Any part of a loop, `try` or `with` can run before the step in it raises, or on the way out.
    around = takewhile(lambda outer: outer is not block, step.ancestors())
    end = [step, *filter(_may_run_around_its_step, around)][-1]
    last_clause = [end, *end.clauses()][-1]
    later = takewhile(block.contains, flow.after(end))
    dead = [check for check in later if not last_clause.contains(check) and _asserts(check)]
    if not dead:
        return
    advice = "move it after the `with` block"
    if needs_the_block(dead, block):
        advice += ", or delete it if it needs the step's result"
    if misuses_info := _uses_exception_info_as_the_error(raises, dead):
        advice += f"; the error itself is `{raises.stored_as}.value`"
    yield Fault(
        next((check for check in dead if not _only_repeats_raises(check, raises)), dead[0]),
        "this assertion comes after the line that raises, so it never runs",
        advice,
        related={step: "this raises first"},
        fix=None if misuses_info else _move_after(block, last_clause),
    )


def _asserts(statement: Statement) -> bool:
    """Return True for an assertion on some value. `assert False` is meant never to run."""
    is_a_check = any(check.style is Style.ASSERT for check in checks_in(statement))
    return is_a_check and not all(claim.is_about_literals for claim in claims_among([statement]))


def _only_repeats_raises(assertion: Statement, raises: Site[Any]) -> bool:
    """Return True if the assertion only checks the type or the text that `raises` checks."""
    expected, pattern = argument(raises, 0), constant(argument(raises, None, "match"))
    words = (constant(claim.subject) for claim in claims_among([assertion]))
    is_matched = isinstance(pattern, str) and all(str(word) in pattern for word in words)
    names_the_type = expected is not None and Site.of(assertion).contains(expected)
    return raises.stored_as in assertion.reads and (is_matched or names_the_type)


def _may_run_around_its_step(block: Statement) -> bool:
    is_repeated_or_guarded = block.opener.keyword in (*flow.LOOPS, "try")
    return is_repeated_or_guarded or any(map(may_raise_on_exit, flow.with_items(block)))


def _uses_exception_info_as_the_error(raises: Site[Any], statements: list[Statement]) -> bool:
    """Return True for `caught.args`, which would fail because pytest gives an `ExceptionInfo`."""
    lookups = (
        lookup for statement in statements for lookup in Site.of(statement).find(cst.Attribute)
    )
    names = {
        lookup.node.attr.value
        for lookup in lookups
        if lookup.at(lookup.node.value).path == raises.stored_as
    }
    return (
        bool(raises.stored_as)
        and called_name(raises) == "pytest.raises"
        and not names <= _EXCEPTION_INFO
    )


def _move_after(block: Statement, step: Statement) -> Rewrite | None:
    """Return the fix that dedents all that follows the step, with its comments."""
    moved = [statement for statement in block.inside() if statement.start >= step.block_end]
    module, first = block.module, moved[0]
    # Another context manager, such as a patch, would no longer be active.
    if first.parent is not block or len(flow.with_items(block)) > 1:
        return None
    if not edits.has_own_lines(first) or needs_the_block(moved, block):
        return None
    if any(map(_has_a_multiline_string, moved)):
        return None  # Dedenting would change the string.
    start = module.text.index("\n", step.block_end)
    inner, outer = edits.indent_of(first), edits.indent_of(block)
    dedented = module.text[start : block.block_end].replace(f"\n{inner}", f"\n{outer}")
    return Rewrite("Move the assertions after the block", ((start, block.block_end, dedented),))


def _has_a_multiline_string(statement: Statement) -> bool:
    site = Site.of(statement)
    return any(
        "\n" in text.text
        for text in (*site.find(cst.SimpleString), *site.find(cst.FormattedString))
    )
