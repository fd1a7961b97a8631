from collections.abc import Iterator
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
    binders_of,
    changes,
    effects,
    flow,
    in_test_flow,
    is_instance,
    last_name,
    receiver,
    rule,
    screens,
    spawn_at,
    value_of,
    words,
)

_KILLS = ("kill", "terminate")
_PROCESSES = ("subprocess.Popen", "multiprocessing.Process", "asyncio.subprocess.Process")
_EXIT_STATUSES = ("poll", "returncode", "exitcode")


@rule("RL208", "warning", on=cst.Call, screen=screens.SPAWNS | words(*_KILLS))
def missing_wait(call: Site[cst.Call]) -> Iterator[Fault]:
    """Checks for a check on a thread's work or on a killed process, with no wait before it.

    ## Why is this bad?
    `start()`, `submit()` and `terminate()` return at once. The check races the work, and passes
    only while the machine happens to be quick.

    ## Example
    ```python
    def test_parcel_is_stamped():
        stamped = []
        clerk = threading.Thread(target=lambda: stamped.append("p1"))
        clerk.start()
        assert stamped == ["p1"]
    ```

    ## Use instead
    ```python
    def test_parcel_is_stamped():
        stamped = []
        clerk = threading.Thread(target=lambda: stamped.append("p1"))
        clerk.start()
        clerk.join(10)
        assert stamped == ["p1"]
    ```

    ## What is not reported
    - An assertion that nothing has happened yet, such as `assert stamped == []`.
    - A check after any call that may wait, such as `office.settle()`.
    - A check of a task. With no `await` in between, it always passes or always fails.
    """
    if not in_test_flow(call.statement) or call.in_lambda:
        return
    owner = receiver(call)
    cause: Site[Any] | Statement
    if last_name(call.node) in _KILLS and owner and is_instance(value_of(owner), *_PROCESSES):
        cause, advice = call, "wait for the process first, with a timeout"
        claims = _claims_before_any_wait(call.statement)
        racing = (claim for claim in claims if _says_process_has_ended(claim, owner))
    elif (spawn := spawn_at(call)) and (start := _start_of(spawn)):
        cause, advice = start, "join the thread or read the job's result first, with a timeout"
        claims = _claims_before_any_wait(start)
        racing = (claim for claim in claims if _expects_result_of(spawn, start, claim))
    else:
        return
    if first := next(racing, None):
        yield Fault(
            first.subject.statement,
            "this check does not wait for the work that it depends on",
            advice,
            related={cause: "this returns before the work is done"},
        )


def _start_of(spawn: Spawn) -> Statement | None:
    """Return the statement that sets a thread or an executor job running without waiting for it."""
    call = spawn.call
    if spawn.runner is Runner.JOB:
        is_waited_for = call.is_awaited or call.method_call or call.passed_to
        return None if is_waited_for or last_name(call.node) == "map" else call.statement
    if spawn.runner is not Runner.THREAD:
        return None
    handles = flow.uses_of(call.stored_as, call.scope) if call.stored_as else [call]
    methods = filter(None, (handle.method_call for handle in handles if handle.scope is call.scope))
    return next((method.statement for method in methods if last_name(method.node) == "start"), None)


def _claims_before_any_wait(start: Statement) -> Iterator[Claim]:
    """Yield the claims that follow a statement in its block, until something may wait."""
    for statement in flow.after(start):
        is_simple = statement.parent is start.parent and statement.keyword in ("", "assert")
        if not is_simple or effects.may_wait(statement):
            return
        for action in effects.actions_in(statement):
            for claim in effects.claims_of(action):
                if claim.relation is Relation.HOLDS:
                    return  # An assertion that the model cannot read may wait.
                yield claim


def _expects_result_of(spawn: Spawn, start: Statement, claim: Claim) -> bool:
    """Return True if a claim expects a change in a variable that the work writes to."""
    variables = filter(None, (Site.of_path(name, start) for name in _written_by(spawn)))
    written = set(map(flow.access_path, variables))
    parts = (*claim.topic.find(cst.Name), *claim.topic.find(cst.Attribute))
    reads_them = any(flow.access_path(part) in written for part in parts if part.variables)
    return reads_them and changes.expects_a_change(claim, start)


def _written_by(spawn: Spawn) -> set[str]:
    """Return the variables of the test in which the work records something."""
    function = spawn.function
    if function is None:
        return set(effects.recorded_by(value_of(spawn.work).lambda_ or spawn.work))
    body = function.statements
    recorded = {name for statement in body for name in effects.recorded_in(statement)}
    shared = {
        item.name.value for step in body if step.keyword == "nonlocal" for item in step.node.names
    }
    outer = {name for name in recorded if name in shared or not binders_of(function, name)}
    given = spawn.arguments
    passed_in = {given[name].path for name in outer if name in given}
    return passed_in | (outer - given.keys() if function.parent is spawn.call.scope else set())


def _says_process_has_ended(claim: Claim, process: Site[Any]) -> bool:
    path, owner = flow.access_path(claim.subject), flow.access_path(process)
    member = path[len(owner)] if path[: len(owner)] == owner and path != owner else ""
    if member == "is_alive":
        return claim.relation is Relation.FALSE
    return member in _EXIT_STATUSES and claim.relation not in (Relation.NONE, Relation.FALSE)
