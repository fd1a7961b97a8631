from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Effect,
    Fault,
    Site,
    argument,
    arguments,
    called_name,
    checks_among,
    constant,
    effects,
    expects_an_error,
    flow,
    helper_behind,
    in_cleanup,
    is_instance,
    is_test,
    last_name,
    receiver,
    rule,
    value_of,
    words,
)

_KILLS = ("kill", "terminate", "send_signal", "killpg")
_PROCESSES = ("subprocess.Popen", "multiprocessing.Process", "asyncio.subprocess.Process")
_RAISE = ("check_call", "check_output", "check_returncode", "raise_for_status")


@rule("RL406", "warning", on=cst.Call, screen=words(*_KILLS))
def kill_without_oracle(call: Site[cst.Call]) -> Iterator[Fault]:
    """Checks for a test that kills a process and goes on, but asserts nothing afterwards.

    ## Why is this bad?
    The test passes even if recovery loses or repeats work, or if the process had already crashed.

    ## Example
    ```python
    def test_relay_recovers(ledger):
        relay = subprocess.Popen(["relay"])
        ledger.post("entry")
        relay.kill()
        subprocess.run(["relay", "--once"])
    ```

    ## Use instead
    ```python
    def test_relay_recovers(ledger):
        relay = subprocess.Popen(["relay"])
        ledger.post("entry")
        relay.kill()
        relay.wait(5)
        subprocess.run(["relay", "--once"])
        assert ledger.deliveries("entry") == 1
    ```

    ## What is not reported
    - A kill in cleanup or in an error handler, as in `finally: relay.kill()`.
    - A kill that is followed only by cleanup, such as `relay.wait()`.
    - A later step that can fail by itself, such as `subprocess.run(..., check=True)` or a poll.
    """
    statement, process = call.statement, _process_killed_by(call)
    if process is None or call.in_lambda or not is_test(call.scope) or in_cleanup(statement):
        return
    is_in_handler = any(block.keyword == "except" for block in statement.ancestors())
    if is_in_handler or expects_an_error(statement):
        return
    reachable = flow.reachable_from(flow.edges_from(statement))
    if any(Effect.CHECK in effects.effects_of(later) for later in reachable):
        return
    actions = [
        action
        for later in flow.after(statement)
        if not in_cleanup(later) and not later.mentions(process.variables)
        for action in effects.actions_in(later)
    ]
    steps = [action.site for action in actions if action.effect in (Effect.ACT, Effect.START)]
    # A wait for the recovery is a check too, because it hangs or times out.
    has_wait = any(action.effect is Effect.WAIT for action in actions)
    if steps and not has_wait and not any(map(_fails_by_itself, steps)):
        yield Fault(
            call,
            "nothing is asserted after this kill, so the test cannot see a failed recovery",
            "wait for the process, then assert the state that must survive",
            related={steps[0]: "the test goes on here"},
        )


def _process_killed_by(call: Site[cst.Call]) -> Site[Any] | None:
    """Return the process, or its id, if a call sends it `SIGKILL` or `SIGTERM`."""
    name, owner = last_name(call.node), receiver(call)
    if name not in _KILLS:
        return None
    is_by_id = called_name(call) in ("os.kill", "os.killpg")
    if not is_by_id and name != "send_signal":
        return owner if owner and is_instance(value_of(owner), *_PROCESSES) else None
    given = {value_of(value).name or called_name(value) for value in arguments(call)}
    if given.isdisjoint(("signal.SIGKILL", "signal.SIGTERM")) or "os.getpid" in given:
        return None
    return argument(call, 0) if is_by_id else owner


def _fails_by_itself(step: Site[cst.Call]) -> bool:
    """Return True if a step raises on failure, has a timeout, or is given a check to run."""
    if last_name(step.node) in _RAISE or constant(argument(step, None, "check")) is True:
        return True
    callbacks = filter(None, map(helper_behind, arguments(step)))
    asserts = any(any(checks_among(callback.statements)) for callback in callbacks)
    return asserts or argument(step, None, "timeout") is not None
