"""Screens for the shapes that are too common to parse on sight."""

import re
from collections.abc import Iterator

from reactlint.analysis.assertions import STREAM_TERMINALS
from reactlint.analysis.flow import stores_unused_call
from reactlint.analysis.plain_names import plain_names
from reactlint.analysis.reach import reaches_rx
from reactlint.analysis.twins import Twins
from reactlint.analysis.waits import sleep_words
from reactlint.authoring.screens import Screen, keywords, words, words_from
from reactlint.syntax.bindings import bindings
from reactlint.syntax.mask import ARGUMENTS
from reactlint.syntax.tree import Module, Statement

PREDICATES = ("is_set", "done", "cancelled", "is_alive", "locked", "empty")

_CHAINS = ("pipe", "within", *STREAM_TERMINALS)
_ONE_LOOP_TURN = re.compile(r"await [\w.]+\(0\)")
# Not awaited, and assigned to one name if at all; `name` is what a simple chain calls last.
_SHAPE = re.compile(
    r"(?P<stored>\w++\s*+(?::[^=]*+)?=(?!=)\s*+)?+(?!await\b|[\w\s.,\[\]\"]++[-+*/|&]?[=:])"
    rf"(?:(?:\w++(?:{ARGUMENTS})?+\.)*+(?P<name>\w++){ARGUMENTS}$)?"
)
_CALL_THEN_MEMBER = re.compile(rf"await (?:[\w.]++{ARGUMENTS}(?=\s*+[.\[]))++")
_CALLED = re.compile(r"(\w++)\(")
# A name, attribute or call that is tested for truth, or only for not being something.
_OPERAND = re.compile(
    r"(?:\b(?:assert|if|elif|while|and|or)\b|assert(?:True|IsNot\w*|NotEqual)(?=\()|\ba(?:ll|ny)(?=\())"
    r"(?=[\s(\[]*+(not\b)?[\s(]*+(?!await\b|all\(|any\()"
    rf"((?:\w++(?:{ARGUMENTS}|\[[^\]]*+\])*+\s*+\.)*+)(\w++)({ARGUMENTS})?+"
    r"\s*+(?:[:,)]|$|!=|is not\b|and\b|or\b|else\b|for\b))"
)


def _dropped_calls(module: Module) -> Iterator[Statement]:
    code, names, twins = module.code, plain_names(module), Twins()
    has_other_assertions = "should" in module.words or module.project.settings.async_assertions
    for statement in module.by_keyword[""]:
        end = statement.end
        shape = _SHAPE.match(code, statement.start, end) if code[end - 1] == ")" else None
        if shape is None or (shape["stored"] and not stores_unused_call(statement)):
            continue
        name = shape["name"]
        if name and not (has_other_assertions and _may_be_an_assertion(statement)):
            is_method = code[shape.start("name") - 1] == "."
            if names.is_plain_call(name, is_method, statement) or (
                name not in _CHAINS and twins.is_harmless(statement)
            ):
                continue
        yield statement


def _may_be_an_assertion(statement: Statement) -> bool:
    return "should" in statement.code or bool(statement.module.project.settings.async_assertions)


def _awaits_of_a_member(module: Module) -> Iterator[Statement]:
    for found in _CALL_THEN_MEMBER.finditer(module.code):
        if any(map(plain_names(module).may_be_coroutine_function, _CALLED.findall(found[0]))):
            yield module.statement_at(found.start())


def _may_test_an_object(statement: Statement) -> bool:
    module, code = statement.module, statement.code
    is_compared = " == " in code or " in " in code or " is None" in code
    if is_compared and not (" and" in code or " or" in code or "if " in code or "for " in code):
        return False
    for negated, owner, name, arguments in _OPERAND.findall(code):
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
AWAITED_MEMBERS = Screen(_awaits_of_a_member)
CONDITIONS = (
    keywords("assert", "elif", "while")
    | words("if", "assertTrue", "assertIsNotNone", "assertNotEqual", "assertIsNot")
).where(_may_test_an_object)
SLEEPS = words_from(sleep_words).where(lambda it: not _ONE_LOOP_TURN.fullmatch(it.code))
BRIDGES = words_from(lambda _: ("await", "run")).only_if(reaches_rx)
