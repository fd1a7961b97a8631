"""Screens for shapes that several rules look for."""

import re

from reactlint.screens import Screen, keywords, words_from
from reactlint.semantics.flow import stores_unused_call
from reactlint.semantics.reach import reaches_rx
from reactlint.semantics.waits import sleep_words
from reactlint.syntax.tree import Statement

_AWAITED_OR_ASSIGNED = re.compile(r"await\b|[\w\s.,\[\]\"]+[-+*/|&]?[=:]")


def _may_drop_a_call(statement: Statement) -> bool:
    code = statement.module.code
    if code[statement.end - 1] != ")":
        return False
    if _AWAITED_OR_ASSIGNED.match(code, statement.start, statement.end):
        return stores_unused_call(statement)
    return True


DROPPED_CALLS = keywords("").where(_may_drop_a_call)
SLEEPS = words_from(sleep_words)
BRIDGES: Screen = words_from(lambda _: ("await", "run")).only_if(reaches_rx)
