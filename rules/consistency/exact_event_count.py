from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Fault,
    Module,
    Relation,
    Site,
    Statement,
    arguments,
    called_name,
    calls_in,
    claims_among,
    clocks,
    flow,
    is_named,
    last_name,
    rule,
    value_of,
    words,
)

_DEDUPLICATES = ("distinct", "distinct_until_changed", "take", "first")


def _feeds(module: Module) -> tuple[str, ...]:
    return module.project.settings.change_feeds


@rule(
    "RL403",
    "warning",
    on=(cst.Assert, cst.Expr),
    screen=words("len", "call_count", "assert_called_once*").only_if(_feeds),
)
def exact_event_count(site: Site[Any]) -> Iterator[Fault]:
    """Checks for an exact count of the events from a feed that is listed in `change-feeds`.

    ```toml
    [tool.reactlint]
    change-feeds = ["atlas.Atlas.changes"]
    ```

    ## Why is this bad?
    A change feed may deliver an event more than once, so the count flakes while the code is right.

    ## Example
    ```python
    async def test_placing_is_announced(atlas: Atlas):
        events = []
        atlas.changes().subscribe(events.append)
        await atlas.place("andes")
        assert len(events) == 1
    ```

    ## Use instead
    ```python
    async def test_placing_is_announced(atlas: Atlas):
        announced = should(atlas.changes()).match(lambda event: event.path == "andes")
        await atlas.place("andes")
        await announced
    ```

    ## What is not reported
    - A lower bound or a count of zero, such as `len(events) >= 1`.
    - A count of distinct events, as with `events = set()`.
    - A feed that the test deduplicates or limits, as with `ops.distinct()` or `ops.take(1)`.
    - A test on virtual time, such as one that uses a `TestScheduler`.
    """
    statement = site.statement
    for claim in claims_among([statement]) if _feeds(site.module) else ():
        counted = _counted_variable(claim)
        feed = _feed_behind(counted, statement) if counted and not _is_a_set(claim) else None
        if feed and not clocks.has_fake_clock(site.scope):
            yield Fault(
                site,
                "a change feed may repeat an event, so an exact count can flake",
                "assert a lower bound, or wait for the event that you expect",
                related={feed: "the events come from here"},
            )


def _counted_variable(claim: Claim) -> str:
    """Return the variable whose items or calls a claim counts exactly, or an empty string."""
    method = claim.subject.method_call
    if method and last_name(method.node) in ("assert_called_once", "assert_called_once_with"):
        return claim.subject.path
    if claim.relation is not Relation.EQUAL or claim.says_nothing_is_there:
        return ""
    for side in claim.sides:
        if type(side.node) is cst.Attribute and last_name(side.node) == "call_count":
            return side.at(side.node.value).path
        if type(side.node) is cst.Call and last_name(side.node) == "len" and side.node.args:
            return arguments(side)[0].path
    return ""


def _is_a_set(claim: Claim) -> bool:
    """Return True if the claim counts a set or a dictionary, which holds a repeated event once."""
    counts = (side for side in claim.sides if called_name(side) == "builtins.len")
    origins = (value_of(given).site for count in counts for given in arguments(count))
    return any(
        isinstance(origin.node, cst.Set | cst.SetComp | cst.Dict | cst.DictComp)
        or called_name(origin) in ("builtins.set", "builtins.dict")
        for origin in filter(None, origins)
    )


def _feed_behind(variable: str, assertion: Statement) -> Site[Any] | None:
    """Return the feed that is subscribed to, iterated or awaited where a variable is filled."""
    test, module = assertion.scope, assertion.module
    mentions = test.mentioning(variable.rpartition(".")[2])
    fillers = {variable, *(use.scope.name for use in mentions if use.scope is not test)}
    for earlier in flow.before(assertion):
        body = earlier.inside() if earlier.keyword == "for" else ()
        if earlier.defines or not any(part.mentions(fillers) for part in (earlier, *body)):
            continue
        if any(last_name(call.node) in _DEDUPLICATES for call in calls_in(earlier)):
            continue
        for kind in (cst.Call, cst.Attribute, cst.Name):
            for part in Site.of(earlier).find(kind):
                if is_named(value_of(part), _feeds(module), module):
                    return part
    return None
