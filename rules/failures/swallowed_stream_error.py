import os
from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Scope,
    Site,
    argument,
    called_name,
    flow,
    helper_behind,
    in_test_flow,
    is_asserted_later,
    is_confirmed,
    last_name,
    only_logs,
    rule,
    screens,
    stream_of,
    subscription_at,
    value_of,
    vocabulary,
    words,
)

_MUTES = ("catch", "on_error_resume_next")
_SIGNAL_ERRORS = ("on_error", "athrow", "throw")
_ADVICE = "record the error and assert on it, or wait with `should(...)`, which fails on an error"


@rule(
    "RL502",
    "error",
    on=cst.Call,
    screen=words("subscribe", "subscribe_", "subscribe_async", *_MUTES).only_if(screens.reaches_rx),
)
def swallowed_stream_error(call: Site[cst.Call]) -> Iterator[Fault]:
    """An `on_error` that ignores the error, or a `catch` that the test adds to mute its source.

    The stream can break and the test stays green, as long as the items before the error look right.

    ## Flagged
    ```python
    def test_yield(hives):
        kilos = []
        hives.counts.pipe(ops.map(weigh)).subscribe(kilos.append, on_error=print)
        assert kilos == [20]
    ```

    ## Instead
    ```python
    def test_yield(hives):
        kilos, problems = [], []
        hives.counts.pipe(ops.map(weigh)).subscribe(kilos.append, on_error=problems.append)
        assert (kilos, problems) == ([20], [])
    ```

    ## Left alone
    An error that the test injects itself, a test that checks for completion, tests of those
    operators, and `subscribe(topic, callback)` of other libraries.
    """
    if last_name(call.node) in _MUTES:
        if _mutes(call) and in_test_flow(call.statement) and not _is_about_errors(call.scope):
            message = f"`{last_name(call.node)}` hides any error of the stream under test"
            yield Fault(
                call, message, "remove it, or expect the error with `should(...).error(...)`"
            )
        return
    subscription = subscription_at(call)
    handler = subscription.on_error if subscription else None
    if subscription is None or handler is None or not in_test_flow(call.statement):
        return
    if (
        _ignores(handler)
        and not _injects_an_error(call.scope)
        and not _checks_completion(subscription.on_completed, call)
    ):
        yield Fault(
            handler,
            "this `on_error` drops the error, so a broken stream cannot fail the test",
            _ADVICE,
        )


def _ignores(handler: Site[Any]) -> bool:
    if written := value_of(handler).lambda_:
        return _does_nothing(written.at(written.node.body), handler)
    if value_of(handler).function:
        function = helper_behind(handler)
        steps = (
            [flow.step_of(it) for it in function.statements if not it.does_nothing]
            if function
            else [None]
        )
        return all(step and _does_nothing(step, handler) for step in steps)
    return _does_nothing(handler, handler)


def _does_nothing(action: Site[Any], handler: Site[Any]) -> bool:
    node = action.node.func if type(action.node) is cst.Call else action.node
    if type(node) is cst.Attribute and node.attr.value == "append" and type(node.value) is cst.Name:
        uses = flow.uses_of(node.value.value, handler.scope)
        made = value_of(action.at(node.value)).site
        is_local = made is not None and made.scope is handler.scope
        return is_local and all(
            use.parent and last_name(use.parent.node) == "append" for use in uses
        )
    is_constant = isinstance(node, cst.Ellipsis) or (
        action != handler and type(action.node) is cst.Name
    )
    return is_constant or only_logs(action)


def _mutes(operator: Site[cst.Call]) -> bool:
    """It goes on with nothing, or with a fixed item."""
    if not called_name(operator).startswith(("reactivex.operators.", "aioreactive.")):
        return False
    given = argument(operator, 0, "handler", "second")
    written = value_of(given).lambda_ if given else None
    replacement = written.at(written.node.body) if written else given
    stream = stream_of(replacement) if replacement else None
    if stream is None or stream.creator not in ("empty", "never", "just", "of", "return_value"):
        return False
    parameters = [it.node.name.value for it in written.find(cst.Param)] if written else []
    return replacement is not None and replacement.variables.isdisjoint(parameters)


def _is_about_errors(test: Scope) -> bool:
    names = (test.dotted_name, os.path.basename(test.module.path))
    return any(name in vocabulary.RECOVERING for name in names) or _injects_an_error(test)


def _injects_an_error(test: Scope) -> bool:
    if any(line.keyword == "raise" and line.node.exc for line in test.mentioning("raise")):
        return True
    lines = [line for word in _SIGNAL_ERRORS for line in test.mentioning(word)]
    calls = (call for line in lines for call in Site.of(line).find(cst.Call))
    return bool(test.mentioning("side_effect")) or any(
        last_name(it.node) in _SIGNAL_ERRORS for it in calls
    )


def _checks_completion(done: Site[Any] | None, call: Site[cst.Call]) -> bool:
    """A stream that fails does not complete."""
    if done is None:
        return False
    function = value_of(done).function
    if function:
        return is_confirmed(function.statements, call.statement)
    return is_asserted_later(done.variables, call.statement)
