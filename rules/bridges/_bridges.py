"""Recognise bridges: the places where a test turns a stream into a value."""

from typing import Any, NamedTuple

import libcst as cst

from reactlint.api import (
    Module,
    Site,
    Stream,
    argument,
    called_name,
    edits,
    last_name,
    receiver,
    screens,
    stream_of,
)

BRIDGES = screens.words_from(lambda _: ("await", "run")).only_if(screens.reaches_rx)


class Bridge(NamedTuple):
    stream: Stream
    expression: Site[Any]
    """The expression that is awaited, or on which `.run()` is called."""
    whole: Site[Any]
    blocks: bool


def bridge_at(site: Site[Any]) -> Bridge | None:
    """Return the bridge at `await stream`, `await wait_for(stream, 5)` or `stream.run()`."""
    subject: Site[Any] | None = None
    if type(site.node) is cst.Await:
        subject = site.without_await
        while subject and called_name(subject) in ("asyncio.wait_for", "asyncio.shield"):
            subject = argument(subject, 0)
    elif type(site.node) is cst.Call and last_name(site.node) == "run":
        subject = receiver(site)
    stream = stream_of(subject) if subject else None
    if subject is None or stream is None or not stream.is_rxpy:
        return None
    return Bridge(stream, subject, site, blocks=type(site.node) is cst.Call)


def should_advice(module: Module) -> str:
    advice = "wait for the item that you expect with `reactlint.testing.should(stream)`"
    return edits.adapt_wait_advice(advice, module)
