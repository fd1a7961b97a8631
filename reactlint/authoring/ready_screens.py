"""Provides ready-made screens, and the parts from which rules build their own."""

from reactlint.analysis.assertions import RAISES as _RAISES
from reactlint.analysis.assertions import WAIT_HELPERS as _WAIT_HELPERS
from reactlint.analysis.async_names import is_a_stock_assertion, is_an_async_name, may_be_async
from reactlint.analysis.awaitables import may_give_an_awaitable
from reactlint.analysis.clocks import CLOCK_WORDS
from reactlint.analysis.helpers import helpers_mentioning
from reactlint.analysis.reach import modules_around, reaches, reaches_text
from reactlint.analysis.sleeps import sleep_words
from reactlint.analysis.spawns import SPAWN_WORDS
from reactlint.analysis.streams import reaches_rx
from reactlint.analysis.vocabulary import STREAM_TERMINALS
from reactlint.authoring.screens import calls_from, words, words_from
from reactlint.syntax.tree import Statement

__all__ = [
    "CLOCK_READS",
    "RAISES",
    "SLEEPS",
    "SPAWNS",
    "STREAM_CHECKS",
    "WAIT_HELPERS",
    "calls_from",
    "helpers_mentioning",
    "is_a_stock_assertion",
    "is_an_async_name",
    "may_be_async",
    "may_give_an_awaitable",
    "modules_around",
    "reaches",
    "reaches_rx",
    "reaches_text",
    "words_from",
]  # fmt: skip


def _may_take_time(statement: Statement) -> bool:
    """Return False for a plain `await sleep(0)`, which only yields to the event loop."""
    code = statement.code
    return not (code.endswith("sleep(0)") and code.startswith("await ") and code.count("(") == 1)


SLEEPS = words_from(sleep_words).where(_may_take_time)
CLOCK_READS = words(*CLOCK_WORDS).holding("(")
SPAWNS = words(*SPAWN_WORDS)
RAISES = words(*_RAISES)
STREAM_CHECKS = words("should", "within", *STREAM_TERMINALS).only_if(
    lambda module: "should" in module.words
)
WAIT_HELPERS = words(*_WAIT_HELPERS).holding("(")
