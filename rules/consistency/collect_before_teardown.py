from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Kind,
    Scope,
    Site,
    Statement,
    argument,
    called_name,
    callee_of,
    constant,
    effects,
    flow,
    in_poll,
    last_name,
    receiver,
    rule,
    sleeps_in,
    spawn_at,
    value_of,
    vocabulary,
    words,
)


@rule("RL404", "warning", on=cst.Call, screen=words("collect"))
def collect_before_teardown(call: Site[cst.Call]) -> Iterator[Fault]:
    """Checks for a weak-reference assertion after a `gc.collect()` too early to free the object.

    ## Why is this bad?
    `cancel()`, `shutdown(wait=False)` and a close that is not awaited only start a teardown. The
    object lives until the teardown ends, so the assertion races it.

    If one of the test's own variables still holds the object, the object is alive whatever the code
    under test does.

    ## Example
    ```python
    def test_job_is_released(make_job):
        job, pool = make_job(), ThreadPoolExecutor()
        ref = weakref.ref(job)
        pool.submit(job.run)
        pool.shutdown(wait=False)
        del job
        gc.collect()
        assert ref() is None
    ```

    ## Use instead
    ```python
    def test_job_is_released(make_job):
        job, pool = make_job(), ThreadPoolExecutor()
        ref = weakref.ref(job)
        pool.submit(job.run)
        pool.shutdown(wait=True)
        del job
        gc.collect()
        assert ref() is None
    ```

    ## What is not reported
    - A teardown that is over when it returns, such as `subscription.dispose()`.
    - A teardown that is joined, as by `await task` or `pool.shutdown(wait=True)`.
    - A cancelled task after the loop has had a turn, as with `await asyncio.sleep(0)`.
    - A collection inside a poll.
    - A check that the object is still alive, if a `del job` follows.
    """
    if not _is_a_collection(call) or in_poll(call):
        return
    later = takewhile(
        lambda action: not _is_a_collection(action.site) and action.site.statement.keyword != "del",
        effects.actions_after(call.statement),
    )
    for claim in (claim for action in later for claim in effects.claims_of(action)):
        subject = claim.subject
        reference = callee_of(subject).site if type(subject.node) is cst.Call else None
        if reference is None or called_name(reference) != "weakref.ref":
            continue
        related = {subject: "this checks the weak reference"}
        if teardown := _unjoined_teardown(call.statement):
            message = "this collects garbage before the teardown has finished"
            related[teardown] = "this only starts the teardown"
            yield Fault(call, message, "await or join the teardown first", related=related)
        elif not claim.says_nothing_is_there and (
            holder := _variable_still_holding(reference, call.scope)
        ):
            message = f"`{holder}` still holds the object, so it is alive whatever the code does"
            yield Fault(call, message, f"`del {holder}` before collecting", related=related)
        return


def _is_a_collection(site: Site[Any]) -> bool:
    return called_name(site) == "gc.collect"


def _unjoined_teardown(collection: Statement) -> Site[cst.Call] | None:
    """Return the call that has started a teardown for which nothing has waited."""
    has_loop_run = False
    for earlier in flow.before(collection):
        step = flow.step_of(earlier)
        if step and not earlier.awaits and _only_starts_a_teardown(step):
            # An awaited sleep lets the loop's own tasks end, but it joins no thread.
            return None if has_loop_run and last_name(step.node) != "shutdown" else step
        if effects.waits(earlier) or (earlier.awaits and not sleeps_in(earlier)):
            return None
        has_loop_run = has_loop_run or earlier.awaits
    return None


def _only_starts_a_teardown(step: Site[cst.Call]) -> bool:
    name, owner = last_name(step.node), receiver(step)
    if name == "cancel" and owner:
        is_local = type(owner.node) is cst.Name and flow.definitions_reaching(
            owner.path, step.statement
        )
        is_named_as_a_task = not is_local and owner.path in vocabulary.TASK
        return is_named_as_a_task or value_of(owner).kind in (Kind.TASK, Kind.FUTURE)
    if name == "shutdown" and constant(argument(step, 0, "wait")) is False:
        return True
    if spawn := spawn_at(step):
        return last_name(spawn.work.node) in vocabulary.TIDYING
    return name in vocabulary.TIDYING and value_of(step).kind in (Kind.COROUTINE, Kind.TASK)


def _variable_still_holding(reference: Site[cst.Call], test: Scope) -> str:
    """Return the variable that a weak reference was made from, or "" if the test releases it."""
    target = argument(reference, 0)
    if target is None or type(target.node) is not cst.Name or reference.scope is not test:
        return ""
    releases = (
        target.path in (later.reads if later.keyword == "del" else flow.rebound_by(later))
        for later in flow.after(reference.statement)
    )
    return "" if any(releases) else target.path
