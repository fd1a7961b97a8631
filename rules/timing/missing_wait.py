from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Fault,
    Relation,
    Runner,
    Site,
    Spawn,
    Statement,
    Style,
    binders_of,
    calls_in,
    checks_in,
    claims_among,
    flow,
    in_test_flow,
    is_instance,
    last_name,
    only_logs,
    receiver,
    rule,
    screens,
    spawn_at,
    value_of,
    words,
)

from ._changes import awaits_a_change

_KILLS = ("kill", "terminate")
_PROCESSES = ("subprocess.Popen", "multiprocessing.Process", "asyncio.subprocess.Process")
_RECORDS = ("add", "append", "extend", "put", "put_nowait", "set", "update")
_DO_NOT_WAIT = ("is_alive", "is_set", "poll", "qsize", "empty", "done")


@rule("RL208", "warning", on=cst.Call, screen=screens.SPAWNS | words(*_KILLS))
def missing_wait(call: Site[cst.Call]) -> Iterator[Fault]:
    """A check of what a thread or a killed process does, with no wait of any kind before it.

    `start()`, `submit()` and `terminate()` return at once. The check races the work, and passes
    only while the machine happens to be quick.

    ## Flagged
    ```python
    def test_parcel_is_stamped():
        stamped = []
        clerk = threading.Thread(target=lambda: stamped.append("p1"))
        clerk.start()
        assert stamped == ["p1"]
    ```

    ## Instead
    ```python
    def test_parcel_is_stamped():
        stamped = []
        clerk = threading.Thread(target=lambda: stamped.append("p1"))
        clerk.start()
        clerk.join(10)
        assert stamped == ["p1"]
    ```

    ## Left alone
    A claim that nothing has happened yet, any call in between that may wait, and tasks: with no
    await in between, a check of a task always passes or always fails.
    """
    if not in_test_flow(call.statement) or call.in_lambda:
        return
    owner = receiver(call)
    if last_name(call.node) in _KILLS and owner and is_instance(value_of(owner), *_PROCESSES):
        raced = (it for it in _claims_at_once(call.statement) if _says_it_has_ended(it, owner))
        yield from _report(raced, call, "wait for the process first, with a timeout")
    elif (spawn := spawn_at(call)) and (start := _start_of(spawn)):
        traces = _traces_of(spawn)
        claims = _claims_at_once(start)
        raced = (it for it in claims if it.topic.variables & traces and awaits_a_change(it, start))
        yield from _report(raced, start, "join the work first, with a timeout")


def _report(raced: Iterator[Claim], cause: Any, advice: str) -> Iterator[Fault]:
    for claim in islice(raced, 1):
        message = "nothing has waited for the work that this checks"
        yield Fault(
            claim.subject.statement, message, advice, related={cause: "this returns at once"}
        )


def _start_of(spawn: Spawn) -> Statement | None:
    """A thread runs from its `start()`; a process shares no variable with the test."""
    call = spawn.call
    if spawn.runner is Runner.JOB:
        is_waited_for = call.is_awaited or call.method_call or call.passed_to
        return None if is_waited_for or last_name(call.node) == "map" else call.statement
    if spawn.runner is not Runner.THREAD:
        return None
    handles = flow.uses_of(call.stored_as, call.scope) if call.stored_as else [call]
    starts = (it.method_call for it in handles if it.scope is call.scope)
    return next((it.statement for it in starts if it and last_name(it.node) == "start"), None)


def _traces_of(spawn: Spawn) -> frozenset[str]:
    """The variables of the test in which the work records something."""
    function, work = spawn.function, value_of(spawn.work).lambda_ or spawn.work
    lines = function.statements if function and function.parent is spawn.call.scope else []
    methods = (it for site in (work, *map(Site.of, lines)) for it in site.find(cst.Attribute))
    recorded = [it.variables for it in methods if last_name(it.node) in _RECORDS]
    own = {name for line in lines for name in line.binds if binders_of(line.scope, name)}
    shared = {
        it.name.value for line in lines if line.keyword == "nonlocal" for it in line.node.names
    }
    return frozenset[str]().union(*recorded, *(line.binds for line in lines)) - (own - shared)


def _claims_at_once(start: Statement) -> Iterator[Claim]:
    """Up to the first statement that may wait, or the end of the block."""
    siblings = takewhile(lambda line: line.parent is start.parent, flow.after(start))
    return claims_among(takewhile(_cannot_wait, siblings))


def _cannot_wait(line: Statement) -> bool:
    checks = [
        check.site for check in checks_in(line) if check.style is Style.ASSERT and not check.behind
    ]
    others = [call for call in calls_in(line) if call not in checks]
    return (
        line.keyword in ("", "assert")
        and not line.awaits
        and all(
            last_name(call.node) in (*_DO_NOT_WAIT, "len") or only_logs(call) for call in others
        )
    )


def _says_it_has_ended(claim: Claim, process: Site[Any]) -> bool:
    if not claim.subject.contains(process):
        return False
    if last_name(claim.subject.node) == "is_alive":
        return claim.relation is Relation.FALSE
    is_status = last_name(claim.subject.node) in ("poll", "returncode", "exitcode")
    return is_status and claim.relation not in (Relation.NONE, Relation.FALSE)
