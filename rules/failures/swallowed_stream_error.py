import os
from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Scope,
    Site,
    Statement,
    Stream,
    Style,
    argument,
    callbacks,
    called_name,
    checks_among,
    confirms_something,
    edits,
    flow,
    helper_behind,
    in_test_flow,
    is_asserted_later,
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

from ._sequel import sequel

_MUTES = ("catch", "on_error_resume_next")
_ON_COMPLETION = frozenset(
    "average count last max min reduce sum take_last to_dict to_iterable to_list to_set".split()
)
_SIGNAL_ERRORS = ("on_error", "athrow", "throw")
_ADVICE = "record the error and assert that there is none, or wait with `reactlint.testing.should`"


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
    An error that the test injects or expects, and a test that checks for completion. Asserted items
    of a subject that the test feeds, or of an operator such as `to_list`. Tests of the muting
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
    if subscription is None or not in_test_flow(call.statement):
        return
    stream, _, handler, done = subscription
    if handler is None or not _ignores(handler) or _injects_an_error(call.scope):
        return
    later = sequel(call.statement)
    if (done and _checks_completion(done, call)) or _expects_an_error(later):
        return
    if not confirms_something(later):
        effect = "a broken stream cannot fail the test"
    elif _has_no_unseen_end(stream):
        return
    else:
        effect = "one that comes after the expected items goes unseen"
    yield Fault(
        handler,
        f"this `on_error` drops the error, so {effect}",
        edits.noting_the_dependency(_ADVICE, call.module),
    )


def _expects_an_error(later: list[Statement]) -> bool:
    return any(check.style is Style.RAISES for check in checks_among(later))


def _has_no_unseen_end(stream: Stream | None) -> bool:
    """The test feeds it item by item, or its one item comes only when it completes."""
    if stream is None:
        return False
    return stream.is_from_a_subject or any(it.name in _ON_COMPLETION for it in stream.operators)


def _ignores(handler: Site[Any]) -> bool:
    if written := value_of(handler).lambda_:
        return _does_nothing(written.at(written.node.body), handler)
    if function := helper_behind(handler):
        steps = (flow.step_of(it) for it in function.statements if not it.does_nothing)
        return all(step and _does_nothing(step, handler) for step in steps)
    return not value_of(handler).function and _does_nothing(handler, handler)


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


def _checks_completion(done: Site[Any], call: Site[cst.Call]) -> bool:
    """A stream that fails does not complete."""
    if function := value_of(done).function:
        return callbacks.is_confirmed(function.statements, call.statement)
    return is_asserted_later(done.variables, call.statement)
