import os
from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Outcome,
    Scope,
    Site,
    Stream,
    Style,
    argument,
    callbacks,
    called_name,
    checks_among,
    edits,
    flow,
    helper_behind,
    in_test_flow,
    is_asserted_later,
    last_name,
    only_logs,
    outcome_after,
    rule,
    screens,
    stream_of,
    subscription_at,
    value_of,
    vocabulary,
    words,
)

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
    """Checks for an `on_error` that ignores the error, or a `catch` with which the test hides it.

    ## Why is this bad?
    The stream can break and the test still passes, as long as the items before the error look
    right.

    ## Example
    ```python
    def test_yield(hives):
        kilos = []
        hives.counts.pipe(ops.map(weigh)).subscribe(kilos.append, on_error=print)
        assert kilos == [20]
    ```

    ## Use instead
    ```python
    def test_yield(hives):
        kilos, problems = [], []
        hives.counts.pipe(ops.map(weigh)).subscribe(kilos.append, on_error=problems.append)
        assert (kilos, problems) == ([20], [])
    ```

    ## What is not reported
    - An error that the test injects or expects: `subject.on_error(...)`, or `pytest.raises`.
    - A test that checks for completion: `on_completed=done.set`, and then `assert done.is_set()`.
    - A test that asserts on the items of a subject that it feeds itself, or on the result of an
      operator that emits only on completion, such as `to_list`.
    - A test of `catch` itself, such as `test_catch_resumes`.
    - `subscribe(topic, callback)` of other libraries.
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
    if (done and _checks_completion(done, call)) or _expects_an_error(call):
        return
    if outcome_after(flow.edges_past(call.statement), affects_product=True) is Outcome.CANNOT_FAIL:
        effect = "a broken stream cannot fail the test"
    elif _cannot_fail_unnoticed(stream):
        return
    else:
        effect = "an error after the expected items goes unseen"
    yield Fault(
        handler,
        f"this `on_error` drops the error, so {effect}",
        edits.adapt_wait_advice(_ADVICE, call.module),
    )


def _expects_an_error(call: Site[cst.Call]) -> bool:
    return any(check.style is Style.RAISES for check in checks_among(flow.after(call.statement)))


def _cannot_fail_unnoticed(stream: Stream | None) -> bool:
    """Return True if the test feeds the stream, or its one item comes only when it completes."""
    if stream is None:
        return False
    operators = {operator.name for operator in stream.operators}
    return stream.is_from_a_subject or not operators.isdisjoint(_ON_COMPLETION)


def _ignores(handler: Site[Any]) -> bool:
    """Return True if an `on_error` callback does nothing that the test could see."""
    if written := value_of(handler).lambda_:
        return _does_nothing(written.at(written.node.body), handler)
    if function := helper_behind(handler):
        steps = (flow.step_of(step) for step in function.statements if not step.does_nothing)
        return all(step and _does_nothing(step, handler) for step in steps)
    return not value_of(handler).function and _does_nothing(handler, handler)


def _does_nothing(action: Site[Any], handler: Site[Any]) -> bool:
    """Return True if an action logs, is a constant, or appends to a list that nothing reads."""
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
    """Return True if an operator answers any error with nothing, or with a fixed item."""
    if not called_name(operator).startswith(("reactivex.operators.", "aioreactive.")):
        return False
    given = argument(operator, 0, "handler", "second")
    written = value_of(given).lambda_ if given else None
    replacement = written.at(written.node.body) if written else given
    stream = stream_of(replacement) if replacement else None
    if stream is None or stream.creator not in ("empty", "never", "just", "of", "return_value"):
        return False
    parameters = [param.node.name.value for param in written.find(cst.Param)] if written else []
    return replacement is not None and replacement.variables.isdisjoint(parameters)


def _is_about_errors(test: Scope) -> bool:
    names = (test.dotted_name, os.path.basename(test.module.path))
    return any(name in vocabulary.RECOVERING for name in names) or _injects_an_error(test)


def _injects_an_error(test: Scope) -> bool:
    raises = any(step.keyword == "raise" and step.node.exc for step in test.mentioning("raise"))
    statements = (statement for word in _SIGNAL_ERRORS for statement in test.mentioning(word))
    calls = (call for statement in statements for call in Site.of(statement).find(cst.Call))
    signals = any(last_name(call.node) in _SIGNAL_ERRORS for call in calls)
    return raises or signals or bool(test.mentioning("side_effect"))


def _checks_completion(done: Site[Any], call: Site[cst.Call]) -> bool:
    """Return True if the test checks that the stream completed, which a broken one does not."""
    if function := value_of(done).function:
        return callbacks.is_confirmed(function.statements, call.statement)
    return is_asserted_later(done.variables, call.statement)
