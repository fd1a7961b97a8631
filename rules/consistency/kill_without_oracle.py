from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Fault,
    Site,
    argument,
    arguments,
    called_name,
    calls_in,
    can_fail,
    constant,
    expects_an_error,
    flow,
    helper_behind,
    in_cleanup,
    is_instance,
    is_test,
    last_name,
    only_logs,
    receiver,
    rule,
    value_of,
    vocabulary,
    words,
)

_KILLS = ("kill", "terminate", "send_signal", "killpg")
_PROCESSES = ("subprocess.Popen", "multiprocessing.Process", "asyncio.subprocess.Process")
_RAISE = ("check_call", "check_output", "check_returncode", "raise_for_status")
_ONLY_REAPS = (
    "wait",
    "communicate",
    "poll",
    "sleep",
    "print",
    "waitpid",
    "wait_for",
    "read",
    "is_alive",
)


@rule("RL406", "warning", on=cst.Call, screen=words(*_KILLS))
def kill_without_oracle(call: Site[cst.Call]) -> Iterator[Fault]:
    """A process that is killed in mid-scenario, with more steps but no assertion after it.

    The test passes even if recovery loses or repeats work, or the process had already crashed.

    ## Flagged
    ```python
    def test_relay_recovers(ledger):
        relay = subprocess.Popen(["relay"])
        ledger.post("entry")
        relay.kill()
        subprocess.run(["relay", "--once"])
    ```

    ## Instead
    ```python
    def test_relay_recovers(ledger):
        relay = subprocess.Popen(["relay"])
        ledger.post("entry")
        relay.kill()
        relay.wait(5)
        subprocess.run(["relay", "--once"])
        assert ledger.deliveries("entry") == 1
    ```

    ## Left alone
    Cleanup, a kill that ends the test, and a later step that fails by itself, as with `check=True`.
    """
    statement, owner = call.statement, receiver(call)
    if last_name(call.node) not in _KILLS or call.in_lambda or not is_test(call.scope):
        return
    if called_name(call) in ("os.kill", "os.killpg") or last_name(call.node) == "send_signal":
        given = {value_of(it).name or called_name(it) for it in arguments(call)}
        if given.isdisjoint(("signal.SIGKILL", "signal.SIGTERM")) or "os.getpid" in given:
            return
    elif owner is None or not is_instance(value_of(owner), *_PROCESSES):
        return
    if in_cleanup(statement) or any(block.keyword == "except" for block in statement.ancestors()):
        return
    later, loop = list(flow.after(statement)), flow.enclosing_loop(statement)
    steps = [
        it for line in later if not in_cleanup(line) for it in calls_in(line) if _is_a_step(it)
    ]
    is_judged = (
        can_fail([*later, *(loop.inside() if loop else ())])
        or expects_an_error(statement)
        or any(line.keyword == "while" for line in later)
    )
    is_judged = is_judged or any(map(_fails_by_itself, steps))
    # A step about the dead process is no recovery.
    victim = owner.variables - {"os"} if owner else frozenset()
    steps = [step for step in steps if not step.statement.mentions(victim)]
    if steps and not is_judged:
        yield Fault(
            call,
            "nothing is asserted after this kill, so the test cannot see a failed recovery",
            "wait for the process, then assert the state that must survive",
            related={steps[0]: "the scenario goes on"},
        )


def _fails_by_itself(step: Site[cst.Call]) -> bool:
    is_checked = constant(argument(step, None, "check")) is True
    given = filter(None, map(helper_behind, arguments(step)))
    is_checked = is_checked or any(can_fail(it.statements) for it in given)
    return is_checked or last_name(step.node) in _RAISE or bool(argument(step, None, "timeout"))


def _is_a_step(call: Site[cst.Call]) -> bool:
    name = last_name(call.node)
    return (
        name not in (*_ONLY_REAPS, "suppress")
        and name not in vocabulary.TIDYING
        and not only_logs(call)
    )
