from collections.abc import Iterator
from itertools import takewhile

import libcst as cst

from reactlint.api import (
    Fault,
    Kind,
    Site,
    Statement,
    argument,
    called_name,
    callee_of,
    calls_in,
    claims_among,
    constant,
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

_JOINS = ("join", "result", "wait", "shutdown")


@rule("RL404", "warning", on=cst.Call, screen=words("collect"))
def collect_before_teardown(call: Site[cst.Call]) -> Iterator[Fault]:
    """`gc.collect()` before a weak-reference assertion that cannot mean what it says.

    `cancel()`, `shutdown(wait=False)` and an un-awaited close only start a teardown, and the object
    lives until that ends. And an object that the test's own variable holds is alive whatever the
    code under test does.

    ## Flagged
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

    ## Instead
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

    ## Left alone
    A synchronous `dispose()`, a teardown that is joined or that the event loop has had a turn for,
    a collection inside a poll, and a check that the object lives before the test lets go of it.
    """
    statement = call.statement
    if called_name(call) != "gc.collect" or in_poll(call):
        return
    ahead = takewhile(
        lambda line: not _collects(line) and line.keyword != "del", flow.after(statement)
    )
    for claim in claims_among(ahead):
        subject = claim.subject
        made = callee_of(subject).site if type(subject.node) is cst.Call else None
        if made is None or called_name(made) != "weakref.ref":
            continue
        related = {subject: "the assertion"}
        if started := _unjoined_teardown(statement):
            message = "the teardown has only been started when this collects"
            yield Fault(
                call,
                message,
                "await or join the teardown first",
                related={**related, started: "only starts it"},
            )
        elif not claim.says_nothing_is_there and (holder := _still_held(made, subject.statement)):
            message = f"`{holder}` still holds the object, so it is alive whatever the code does"
            yield Fault(call, message, f"`del {holder}` before collecting", related=related)
        return


def _collects(line: Statement) -> bool:
    return any(called_name(call) == "gc.collect" for call in calls_in(line))


def _unjoined_teardown(collection: Statement) -> Site[cst.Call] | None:
    """A sleep joins no thread, but an awaited one lets the loop's own tasks end."""
    has_loop_run = False
    for line in flow.before(collection):
        step = flow.step_of(line)
        if step and not line.awaits and _only_starts_a_teardown(step):
            return None if has_loop_run and last_name(step.node) != "shutdown" else step
        joins = line.awaits or any(last_name(call.node) in _JOINS for call in calls_in(line))
        if joins and not sleeps_in(line):
            return None
        has_loop_run = has_loop_run or line.awaits
    return None


def _only_starts_a_teardown(step: Site[cst.Call]) -> bool:
    name, owner = last_name(step.node), receiver(step)
    if name == "cancel" and owner:
        return value_of(owner).kind in (Kind.TASK, Kind.FUTURE) or owner.path in vocabulary.TASK
    if name == "shutdown" and constant(argument(step, 0, "wait")) is False:
        return True
    if spawn := spawn_at(step):
        return last_name(spawn.work.node) in vocabulary.TIDYING
    return name in vocabulary.TIDYING and value_of(step).kind in (Kind.COROUTINE, Kind.TASK)


def _still_held(reference: Site[cst.Call], assertion: Statement) -> str:
    target = argument(reference, 0)
    name = (
        target.path
        if target and type(target.node) is cst.Name and reference.scope is assertion.scope
        else ""
    )
    since = takewhile(lambda line: line is not reference.statement, flow.before(assertion))
    # Where it is let go later, this is only the check that comes before.
    lets_go = (
        name in line.binds or (line.keyword == "del" and name in line.reads)
        for line in (*since, *flow.after(assertion))
    )
    return "" if any(lets_go) else name
