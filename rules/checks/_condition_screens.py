"""Screens for conditions and comparisons, which are too common to parse on sight."""

import re

from reactlint.api import (
    Kind,
    Scope,
    Site,
    Statement,
    is_instance,
    keywords,
    query,
    screens,
    value_of,
    words,
)

from ._screens import ARGUMENTS, may_be_awaitable

# A name, attribute or call that is tested for truth, or only for not being something.
_OPERAND = re.compile(
    r"(?:\b(?:assert|if|elif|while|and|or)\b|assert(?:True|IsNot\w*|NotEqual)(?=\()|\ba(?:ll|ny)(?=\())"
    r"(?=[\s(\[]*+(not\b)?[\s(]*+(?!await\b|all\(|any\()"
    rf"((?:\w++(?:{ARGUMENTS}|\[[^\]]*+\])*+\s*+\.)*+\w++)({ARGUMENTS})?+"
    r"\s*+(?:[:,)]|$|!=|is not\b|and\b|or\b|else\b|for\b))"
)
# A name or a call that may be a whole side of a comparison.
_COMPARED = re.compile(
    r"(?:(?:\bassert\b|\bin|[=!]=|[<>]=?)[\s(]*+(?!await\b)|assert\w++\(\s*+|[)\]](?=\.))"
    rf"(?=([\w.]++)({ARGUMENTS})?+\s*+(?:[,)<>]|$|[=!]=|in\b|not\b))"
)
# What `await` applies to. Nothing in it is a side of a comparison.
_AWAITED = re.compile(rf"\bawait \w++(?:{ARGUMENTS}|\s*+\.\w++)*+")
# A method of an awaited result, as in `assert (await client.get()).json()`.
_CALL_ON_A_RESULT = re.compile(
    rf"\(await [\w.]++{ARGUMENTS}\)\.\w++{ARGUMENTS}\s*+(?:[:,)]|$|!=|is not\b)"
)
PREDICATES = ("is_set", "done", "cancelled", "is_alive", "locked", "empty")
FLAGS = ("asyncio.Event", "threading.Event", "anyio.Event", "trio.Event")


def _may_test_an_object(statement: Statement) -> bool:
    code = statement.code
    if "(await " in code and _CALL_ON_A_RESULT.search(code):
        return True
    is_compared = "==" in code or " in " in code or " is None" in code
    if is_compared and not any(word in code for word in (" and", " or", "if ", "any(", "all(")):
        return False
    has_own_variables = "for " in code or "lambda" in code
    return any(
        has_own_variables
        or (may_be_awaitable if is_called else _may_be_an_object)(operand, statement)
        for is_negated, operand, is_called in _OPERAND.findall(code)
        if not (is_negated and statement.keyword == "assert")
    )


def _may_be_an_object(operand: str, statement: Statement) -> bool:
    owner, _, name = operand.rpartition(".")
    if name in PREDICATES:
        return True
    if not (
        screens.is_an_async_name(name, statement.module)
        if owner
        else name in _stored_calls(statement.scope)
    ):
        return False
    path = Site.of_path(operand, statement) if "(" not in operand and "[" not in operand else None
    if path is None:
        return True
    value = value_of(path)
    return value.kind in (Kind.COROUTINE, Kind.TASK) or is_instance(value, *FLAGS)


def _may_compare_a_coroutine(statement: Statement) -> bool:
    if not statement.scope.is_async or "assert" not in statement.code:
        return False
    for operand, is_called in _COMPARED.findall(_AWAITED.sub("0", statement.code)):
        if is_called and _may_be_a_coroutine_function(operand, statement):
            return True
        if not is_called and "." not in operand and _may_be_an_object(operand, statement):
            return True
    return False


def _may_be_a_coroutine_function(callee: str, statement: Statement) -> bool:
    _, is_a_member, name = callee.rpartition(".")
    if is_a_member and not screens.is_an_async_name(name, statement.module):
        return False
    path = Site.of_path(callee, statement)
    if path is None:
        return True
    value = value_of(path)
    if value.kind is Kind.EXTERNAL:
        return screens.may_give_an_awaitable(path)
    return value.function is not None and value.function.is_async


@query()
def _stored_calls(function: Scope) -> frozenset[str]:
    parts = (
        statement.code.partition("=") for statement in function.statements if not statement.keyword
    )
    stored = (
        names.partition(":")[0].replace(",", " ").split()
        for names, _, value in parts
        if ")" in value and not value.lstrip().startswith("await")
    )
    return frozenset(name.strip("()") for names in stored for name in names)


COMPARISONS = keywords("assert", "").where(_may_compare_a_coroutine)
CONDITIONS = (
    keywords("assert", "elif", "while")
    | words("if", "assertTrue", "assertIsNotNone", "assertNotEqual", "assertIsNot")
).where(_may_test_an_object)
