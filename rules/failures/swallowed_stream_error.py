import os
import re
from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Scope,
    Site,
    Subscription,
    argument,
    callee_of,
    flow,
    function_of,
    in_test_flow,
    is_asserted_later,
    is_confirmed,
    is_test_support,
    lambda_of,
    last_name,
    only_logs,
    operator_name,
    reaches_rx,
    rule,
    stream_of,
    subscription_at,
    value_of,
    words,
)

_MUTES = ("catch", "on_error_resume_next")
_TESTS_THE_OPERATOR = re.compile(r"(?i)catch|resume|fall_?s?_?back|recover")
_ADVICE = "record the error and assert on it, or wait with `should(...)`, which fails on an error"


@rule(
    "RL502",
    "error",
    on=cst.Call,
    screen=words("subscribe", "subscribe_", "subscribe_async", *_MUTES).only_if(reaches_rx),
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
        and not _checks_completion(subscription, call)
    ):
        yield Fault(
            handler,
            "this `on_error` drops the error, so a broken stream cannot fail the test",
            _ADVICE,
        )


def _ignores(handler: Site[Any]) -> bool:
    if written := lambda_of(handler):
        return _does_nothing(written.at(written.node.body), handler)
    if function := function_of(handler):
        steps = [
            (line, flow.step_of(line))
            for line in function.statements
            if line.code.strip('".') and line.keyword != "pass"
        ]
        return is_test_support(function, handler.module) and all(
            step and _does_nothing(step, handler) for _, step in steps
        )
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
    if operator_name(callee_of(operator)) not in _MUTES:
        return False
    given = argument(operator, 0, "handler", "second")
    written = lambda_of(given) if given else None
    replacement = written.at(written.node.body) if written else given
    stream = stream_of(replacement) if replacement else None
    if stream is None or stream.creator not in ("empty", "never", "just", "of", "return_value"):
        return False
    passes_it_on = written and any(
        it.node.value in written.at(written.node.params).text.split(", ")
        for it in written.at(written.node.body).find(cst.Name)
    )
    return not passes_it_on


def _is_about_errors(test: Scope) -> bool:
    names = test.dotted_name + os.path.basename(test.module.path)
    return _TESTS_THE_OPERATOR.search(names) is not None or _injects_an_error(test)


def _injects_an_error(test: Scope) -> bool:
    code = test.module.code[slice(*test.offsets)]
    return (
        re.search(
            r"\.(on_error|athrow)\(|\bthrow\(|\braise \w+(Error|Exception)?\(|side_effect", code
        )
        is not None
    )


def _checks_completion(subscription: Subscription, call: Site[cst.Call]) -> bool:
    """A stream that fails does not complete."""
    done = subscription.on_completed
    if done is None:
        return False
    function = function_of(done)
    if function:
        return is_confirmed(function.statements, call.statement)
    return is_asserted_later(flow.variables(done.text), call.statement)
