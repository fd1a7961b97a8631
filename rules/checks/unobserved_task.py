import re
from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    SPAWN_WORDS,
    Fault,
    Runner,
    Site,
    Spawn,
    Statement,
    escaping_checks,
    flow,
    helpers_mentioning,
    in_cleanup,
    is_confirmed,
    marks_of,
    may_be_read,
    rule,
    spawn_at,
    words,
)

_ADVICE = {
    Runner.TASK: "await the task, or start it in a task group",
    Runner.THREAD: "run it with `executor.submit(...)` and read `.result(timeout)`",
    Runner.PROCESS: "assert that its `exitcode` is 0 after joining it",
    Runner.JOB: "read its `.result(timeout)`",
}


_MAY_CHECK = re.compile(r"assert|fail|raises|should|expect")


def _may_run_a_helper(statement: Statement) -> bool:
    """Directly, through a lambda, or through a variable."""
    is_method_of_something = re.search(r"_(?:task|future)\([\w.]+\.(\w+)\(", statement.code)
    name = is_method_of_something[1] if is_method_of_something else ""
    return not name or name in helpers_mentioning(statement.module, _MAY_CHECK, is_async=True)


@rule("RL106", "error", on=cst.Call, screen=words(*SPAWN_WORDS).where(_may_run_a_helper))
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
    test checks, and threads where pytest's `filterwarnings` turns their failure into an error.
    """
    spawn = spawn_at(call)
    if spawn is None or spawn.runner is Runner.CALLBACK:
        return
    # `assert go.wait(5)` keeps a worker in step with the test; it checks nothing.
    found = escaping_checks(spawn.function, spawn.work)
    checks = [
        it for it in found if not re.match(r"assert [\w.]+\.(wait|acquire)\(", it.statement.code)
    ]
    if not checks or _is_read(spawn):
        return
    last = checks[-1].statement
    traces = [line for line in flow.after(last) if not in_cleanup(line)]
    if spawn.function and is_confirmed(traces, call.statement):
        return
    yield Fault(
        call.at(call.node.func),
        f"nothing reads the outcome of this {spawn.runner.value}, so its assertions are lost",
        _ADVICE[spawn.runner],
        related={checks[0].site: "a failure here is lost"},
    )


def _is_read(spawn: Spawn) -> bool:
    call = spawn.call
    if spawn.runner is not Runner.THREAD:
        return may_be_read(call)
    filters = [*call.module.project.layout.pytest.filterwarnings, *marks_of(call.scope)]
    is_strict = any(re.search(r"(^|[\"'])error([\"']|$|.*UnhandledThread)", it) for it in filters)
    return is_strict or "excepthook" in call.module.words
