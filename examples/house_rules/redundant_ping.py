import libcst as cst

from reactlint.api import Fault, calls_in, flow, last_name, receiver, rule, value_of, words

ACTIVATING_STREAMS = ("watch", "changes")


@rule("HUB001", "warning", on=cst.Call, screen=words("ping"))
def redundant_ping(call):
    """A ping just before subscribing to a stream that activates its own service.

    Subscribing wakes the service, so the ping only hides a broken activation.
    """
    service, following = receiver(call), call.statement.next
    if last_name(call.node) != "ping" or service is None or following is None:
        return
    if not call.is_awaited or flow.step_of(call.statement) != call:
        return
    for stream in calls_in(following):
        owner = receiver(stream)
        is_same = owner and value_of(owner).identity == value_of(service).identity
        if is_same and last_name(stream.node) in ACTIVATING_STREAMS:
            yield Fault(
                call,
                "this ping is redundant",
                "remove it",
                related={stream: "subscribing activates the service"},
            )
