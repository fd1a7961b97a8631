"""Screens for bare calls and conditions, which are too common to parse on sight.

The text shows a dotted name; the model says whether it can lead to anything awaitable.
"""

import re
from collections.abc import Iterator

from reactlint.api import (
    Kind,
    Module,
    Scope,
    Screen,
    Site,
    Statement,
    is_instance,
    keywords,
    last_name,
    query,
    screens,
    value_of,
    words,
)

_ARGUMENTS = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
# Not awaited, and assigned to one name if at all.
_CALL = re.compile(
    r"(?:(?P<stored>\w++)\s*+(?::[^=]*+)?=(?!=)\s*+)?+(?!await\b|yield\b|[\w\s.,\[\]\"]++[-+*/|&]?[=:])"
    rf"(?:(?P<callee>[\w.]++){_ARGUMENTS}$)?"
)
_LAST_METHOD = re.compile(rf"\.\s*+(\w++){_ARGUMENTS}$")
_CALL_THEN_MEMBER = re.compile(
    rf"await (?P<callee>[\w.]++){_ARGUMENTS}(?=\s*+[.\[])(?=(?P<more>[^(]++{_ARGUMENTS}\s*+[.\[])?)"
)
# A name, attribute or call that is tested for truth, or only for not being something.
_OPERAND = re.compile(
    r"(?:\b(?:assert|if|elif|while|and|or)\b|assert(?:True|IsNot\w*|NotEqual)(?=\()|\ba(?:ll|ny)(?=\())"
    r"(?=[\s(\[]*+(not\b)?[\s(]*+(?!await\b|all\(|any\()"
    rf"((?:\w++(?:{_ARGUMENTS}|\[[^\]]*+\])*+\s*+\.)*+\w++)({_ARGUMENTS})?+"
    r"\s*+(?:[:,)]|$|!=|is not\b|and\b|or\b|else\b|for\b))"
)
_UNPACKING = re.compile(
    rf"[(\[]?[\w\s.*]++,[^=]*+=\s*+(?!await\b)(?:(?P<callee>[\w.]++){_ARGUMENTS}$)?"
)
# A name or a call that may be a whole side of a comparison.
_COMPARED = re.compile(
    r"(?:(?:\bassert|\bin|[=!]=|[<>]=?)[\s(]*+(?!await\b)|assert\w++\(\s*+|[)\]](?=\.))"
    rf"(?=([\w.]++)({_ARGUMENTS})?+\s*+(?:[,)<>]|$|[=!]=|in\b|not\b))"
)
PREDICATES = ("is_set", "done", "cancelled", "is_alive", "locked", "empty")
FLAGS = ("asyncio.Event", "threading.Event", "anyio.Event", "trio.Event")


def _may_be_awaitable(callee: str | None, statement: Statement) -> bool:
    if callee and "." in callee and not _is_worth_following(callee.rpartition(".")[2], statement):
        return False
    path = Site.of_path(callee, statement) if callee else None
    return path is None or screens.may_give_an_awaitable(path)


def _is_worth_following(method: str, line: Statement) -> bool:
    return screens.may_be_async(method, line.scope) or screens.reaches_rx(line.module)


def _last_method(line: Statement) -> str:
    """The name before the brackets that end a statement, if a dot comes before that."""
    found = _LAST_METHOD.search(line.code)
    return found[1] if found else ""


def _dropped_calls(module: Module) -> Iterator[Statement]:
    code, has_listed_assertions = module.code, module.project.settings.async_assertions
    for line in module.by_keyword[""]:
        shape = _CALL.match(code, line.start, line.end) if code[line.end - 1] == ")" else None
        if shape is None or (shape["stored"] and _is_read_later(shape["stored"], line)):
            continue
        if has_listed_assertions:
            yield line
        elif shape["callee"]:
            if _may_be_awaitable(shape["callee"], line):
                yield line
        elif not (method := _last_method(line)) or _is_worth_following(method, line):
            yield line


def _is_read_later(name: str, statement: Statement) -> bool:
    code, scope = statement.module.code, statement.scope
    if not scope.is_function or name.startswith("_"):
        return True
    at, end = statement.end, scope.offsets[1]
    while (at := code.find(name, at + 1, end)) >= 0:
        beyond = code[at + len(name) : at + len(name) + 3]
        if code[at - 1] in " (=[*" and beyond[0] in ".),[\n: (]" and beyond != " = ":
            return True
    return False


def _awaits_of_a_member(module: Module) -> Iterator[Statement]:
    for found in _CALL_THEN_MEMBER.finditer(module.code):
        line = module.statement_at(found.start())
        if found["more"] or _may_be_awaitable(found["callee"], line):
            yield line


def _may_test_an_object(line: Statement) -> bool:
    code = line.code
    is_compared = "==" in code or " in " in code or " is None" in code
    if is_compared and not any(it in code for it in (" and", " or", "if ", "any(", "all(")):
        return False
    has_own_variables = "for " in code or "lambda" in code
    return any(
        has_own_variables or (_may_be_awaitable if is_called else _may_be_an_object)(operand, line)
        for is_negated, operand, is_called in _OPERAND.findall(code)
        if not (is_negated and line.keyword == "assert")
    )


def _may_be_an_object(operand: str, line: Statement) -> bool:
    owner, _, name = operand.rpartition(".")
    if name in PREDICATES:
        return True
    if not (
        screens.is_an_async_name(name, line.module) if owner else name in _stored_calls(line.scope)
    ):
        return False
    path = Site.of_path(operand, line) if "(" not in operand and "[" not in operand else None
    if path is None:
        return True
    value = value_of(path)
    return value.kind in (Kind.COROUTINE, Kind.TASK) or is_instance(value, *FLAGS)


def _may_unpack_a_coroutine(line: Statement) -> bool:
    shape = _UNPACKING.match(line.code) if line.scope.is_async and line.code.endswith(")") else None
    return shape is not None and _may_be_awaitable(shape["callee"], line)


def _may_compare_a_coroutine(line: Statement) -> bool:
    if not line.scope.is_async or "assert" not in line.code:
        return False
    for operand, is_called in _COMPARED.findall(line.code):
        if is_called and _may_be_a_coroutine_function(operand, line):
            return True
        if not is_called and "." not in operand and _may_be_an_object(operand, line):
            return True
    return False


def _may_be_a_coroutine_function(callee: str, line: Statement) -> bool:
    path = Site.of_path(callee, line)
    if path is None:
        return True
    if "." in callee and not screens.is_an_async_name(last_name(path.node), line.module):
        return False
    value = value_of(path)
    if value.kind is Kind.EXTERNAL:
        return screens.may_give_an_awaitable(path)
    return value.function is not None and value.function.is_async


@query()
def _stored_calls(function: Scope) -> frozenset[str]:
    parts = (line.code.partition("=") for line in function.statements if not line.keyword)
    stored = (
        names.partition(":")[0].replace(",", " ").split()
        for names, _, value in parts
        if ")" in value and not value.lstrip().startswith("await")
    )
    return frozenset(name.strip("()") for names in stored for name in names)


DROPPED_CALLS = Screen(_dropped_calls)
UNPACKED_CALLS = keywords("").where(_may_unpack_a_coroutine)
COMPARISONS = keywords("assert", "").where(_may_compare_a_coroutine)
AWAITED_MEMBERS = Screen(_awaits_of_a_member)
CONDITIONS = (
    keywords("assert", "elif", "while")
    | words("if", "assertTrue", "assertIsNotNone", "assertNotEqual", "assertIsNot")
).where(_may_test_an_object)
