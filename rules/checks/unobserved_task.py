from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Check,
    Fault,
    Runner,
    Site,
    Spawn,
    arguments,
    callbacks,
    calls_in,
    constant,
    flow,
    in_cleanup,
    is_test,
    last_name,
    marks_of,
    rule,
    screens,
    spawn_at,
)

_ADVICE = {
    Runner.TASK: "await the task, or start it in a task group",
    Runner.THREAD: "run it with `executor.submit(...)` and read `.result(timeout)`",
    Runner.PROCESS: "assert that its `exitcode` is 0 after joining it",
    Runner.JOB: "read its `.result(timeout)`",
}


@rule("RL106", "error", on=cst.Call, screen=screens.SPAWNS)
def unobserved_task(call: Site[cst.Call]) -> Iterator[Fault]:
    """A task, thread, process or executor job that asserts, and whose outcome is never read.

    A failure there does not reach the test. Joining a thread does not read it, and neither does
    cancelling a task or checking that it is done.

    ## Flagged
    ```python
    def test_guest_has_no_canvas(easel):
        def guest():
            assert not hasattr(easel, "canvas")

        thread = threading.Thread(target=guest)
        thread.start()
        thread.join()
    ```

    ## Instead
    ```python
    def test_guest_has_no_canvas(easel):
        def guest():
            assert not hasattr(easel, "canvas")

        with ThreadPoolExecutor() as pool:
            pool.submit(guest).result(5)
    ```

    ## Left alone
    Task groups, a checked exit code, a target that records its errors or leaves a trace that the
    test checks, and threads where pytest's `filterwarnings` turns their failure into an error. A
    server or reader that a fixture or helper leaves running.
    """
    spawn = spawn_at(call)
    if spawn is None or spawn.runner is Runner.CALLBACK or _is_a_service(spawn):
        return
    checks = [
        it for it in callbacks.escaping_checks(spawn.function, spawn.work) if not _keeps_in_step(it)
    ]
    if not checks or _is_read(spawn):
        return
    last = checks[-1].statement
    traces = [line for line in flow.after(last) if not in_cleanup(line)]
    if spawn.function and callbacks.is_confirmed(traces, call.statement):
        return
    yield Fault(
        call.at(call.node.func),
        f"nothing reads the outcome of this {spawn.runner.value}, so its assertions are lost",
        _ADVICE[spawn.runner],
        related={checks[0].site: "a failure here is lost"},
    )


def _is_a_service(spawn: Spawn) -> bool:
    """A fixture or helper leaves it running for the test, which fails if it stops serving."""
    function = [scope for scope in spawn.call.scope.outward() if scope.is_function][-1:]
    if not function or is_test(function[0]):
        return False
    later = (line for line in flow.after(spawn.call.statement) if not in_cleanup(line))
    calls = (it for line in later for it in calls_in(line))
    return spawn.runner is not Runner.JOB and not any(last_name(it.node) == "join" for it in calls)


def _keeps_in_step(check: Check) -> bool:
    """`assert go.wait(5)` keeps a worker in step with the test; it checks nothing."""
    node = check.site.node
    return type(node) is cst.Assert and last_name(node.test) in ("wait", "acquire")


def _is_read(spawn: Spawn) -> bool:
    call = spawn.call
    if spawn.runner is not Runner.THREAD:
        return spawn.outcome_may_be_read
    marks = [mark.call for mark in marks_of(call.scope) if "filterwarnings" in mark.names]
    filters = [str(constant(it)) for mark in marks if mark for it in arguments(mark)]
    filters += call.module.project.layout.pytest.filterwarnings
    contexts = (last_name(it.node) for it in flow.enclosing_contexts(call.statement))
    is_caught = "excepthook" in call.module.words or "catch_threading_exception" in contexts
    return is_caught or any(map(_fails_on_a_threads_error, filters))


def _fails_on_a_threads_error(warning_filter: str) -> bool:
    action, _, category, *_ = [*warning_filter.split(":"), "", ""]
    return action == "error" and category in ("", "pytest.PytestUnhandledThreadExceptionWarning")
