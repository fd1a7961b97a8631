"""Screens for the shapes that are too common to parse on sight."""

import re
from collections.abc import Iterator

from reactlint.screens import Screen, keywords, words, words_from
from reactlint.semantics.bindings import bindings
from reactlint.semantics.flow import stores_unused_call
from reactlint.semantics.plain_names import plain_names
from reactlint.semantics.reach import reaches_rx
from reactlint.semantics.waits import sleep_words
from reactlint.syntax.tree import Module, Statement

PREDICATES = ("is_set", "done", "cancelled", "is_alive", "locked", "empty")

_ARGUMENTS = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_AWAITED_OR_ASSIGNED = re.compile(r"await\b|[\w\s.,\[\]\"]+[-+*/|&]?[=:]")
_SIMPLE_CALL = re.compile(rf"(?:\w+ = )?(?:\w++(?:{_ARGUMENTS})?\.)*+(\w+){_ARGUMENTS}")
# A name, attribute or call that is tested for truth, or only for not being something.
_OPERAND = re.compile(
    r"(?:\b(?:assert|if|elif|while|and|or)\b|assert(?:True|IsNot\w*|NotEqual)(?=\()|\ba(?:ll|ny)(?=\())"
    r"(?=[\s(\[]*+(not\b)?[\s(]*+(?!await\b|all\(|any\()"
    rf"((?:\w++(?:{_ARGUMENTS}|\[[^\]]*+\])*+\s*+\.)*+)(\w++)({_ARGUMENTS})?+"
    r"\s*+(?:[:,)]|$|!=|is not\b|and\b|or\b|else\b|for\b))"
)


def _dropped_calls(module: Module) -> Iterator[Statement]:
    code, names = module.code, None
    has_listed_assertions = bool(module.project.settings.async_assertions)
    for statement in module.by_keyword[""]:
        start, end = statement.start, statement.end
        if code[end - 1] != ")":
            continue
        if _AWAITED_OR_ASSIGNED.match(code, start, end) and not stores_unused_call(statement):
            continue
        simple = _SIMPLE_CALL.fullmatch(code, start, end)
        if simple and not has_listed_assertions and code.find("should", start, end) < 0:
            names = names or plain_names(module)
            if names.is_plain_call(simple[1], code[simple.start(1) - 1] == ".", statement):
                continue
        yield statement


def _may_test_an_object(statement: Statement) -> bool:
    module = statement.module
    for negated, owner, name, arguments in _OPERAND.findall(statement.code):
        if negated and statement.keyword == "assert":
            continue
        if arguments:
            is_plain = plain_names(module).is_plain_call(name, bool(owner), statement)
        elif owner:
            is_plain = name not in PREDICATES and not plain_names(module).may_be_property(name)
        else:
            is_plain = not any(map(_may_store_an_object, bindings(statement.scope).get(name, ())))
        if not is_plain:
            return True
    return False


def _may_store_an_object(binder: Statement) -> bool:
    return binder.code.endswith(")") and "= await " not in binder.code


DROPPED_CALLS = Screen(_dropped_calls)
CONDITIONS = (
    keywords("assert", "elif", "while")
    | words("if", "assertTrue", "assertIsNotNone", "assertNotEqual", "assertIsNot")
).where(_may_test_an_object)
SLEEPS = words_from(sleep_words)
BRIDGES = words_from(lambda _: ("await", "run")).only_if(reaches_rx)
