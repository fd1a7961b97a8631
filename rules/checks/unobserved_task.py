from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Check,
    Fault,
    Runner,
    Site,
    Statement,
    callbacks,
    flow,
    in_cleanup,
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
    """Checks for a task, thread, process or executor job that asserts, but whose result is unread.

    ## Why is this bad?
    A failure there does not reach the test. Joining a thread does not raise its exception, and
    neither does cancelling a task or checking that it is done.

    ## Example
    ```python
    def test_guest_has_no_canvas(easel):
        def guest():
            assert not hasattr(easel, "canvas")

        thread = threading.Thread(target=guest)
        thread.start()
        thread.join()
    ```

    ## Use instead
    ```python
    def test_guest_has_no_canvas(easel):
        def guest():
            assert not hasattr(easel, "canvas")

        with ThreadPoolExecutor() as pool:
            pool.submit(guest).result(5)
    ```

    ## What is not reported
    - A task in a task group, or a process whose `exitcode` is read.
    - A function that catches its own failures, or that afterwards leaves a record which the test
      checks, such as `finished.set()`.
    - A thread whose failure fails the run, because `filterwarnings`, `-W` or a mark turns pytest's
      warning into an error, or because `max_warnings` is 0.
    - A thread in a module that sets `threading.excepthook`.
    """
    spawn = spawn_at(call)
    if spawn is None or spawn.runner is Runner.CALLBACK:
        return
    if spawn.is_parallel and spawn.function and spawn.function.is_async:
        return  # It never runs at all, which `test-never-runs` reports.
    checks = callbacks.escaping_checks(spawn.function, spawn.work)
    if not checks or spawn.outcome_may_be_read:
        return
    if spawn.function and _is_followed_by_a_checked_record(checks[-1], call.statement):
        return
    yield Fault(
        call.at(call.node.func),
        f"nothing reads this {spawn.runner.value}'s result, so its assertions cannot fail the test",
        _ADVICE[spawn.runner],
        related={checks[0].site: "a failure here is lost"},
    )


def _is_followed_by_a_checked_record(check: Check, spawning: Statement) -> bool:
    """Return True if the test checks a record that is made only once a check has passed."""
    records = [step for step in flow.after(check.statement) if not in_cleanup(step)]
    if callbacks.is_confirmed(records, spawning):
        return True
    inner = check.check_in_helper
    return inner is not None and _is_followed_by_a_checked_record(inner, spawning)
