"""Screens for bare calls, which are too common to parse on sight.

The text shows a dotted name; the model says whether it can lead to anything awaitable.
"""

import re
from collections.abc import Iterator

from reactlint.api import Module, Screen, Site, Statement, keywords, screens, words

ARGUMENTS = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
# Not awaited, and assigned to one name if at all.
_CALL = re.compile(
    r"(?:(?P<stored>\w++)\s*+(?::[^=]*+)?=(?!=)\s*+)?+(?!await\b|yield\b|[\w\s.,\[\]\"]++[-+*/|&]?[=:])"
    rf"(?:(?P<callee>[\w.]++){ARGUMENTS}$)?"
)
_LAST_METHOD = re.compile(rf"\.\s*+(\w++){ARGUMENTS}$")
_CALL_THEN_MEMBER = re.compile(
    rf"await (?P<callee>[\w.]++){ARGUMENTS}(?=\s*+[.\[])(?=(?P<more>[^(]++{ARGUMENTS}\s*+[.\[])?)"
)
_UNPACKING = re.compile(
    rf"[(\[]?[\w\s.*]++,[^=]*+=\s*+(?!await\b)(?:(?P<callee>[\w.]++){ARGUMENTS}$)?"
)


def may_be_awaitable(callee: str | None, statement: Statement) -> bool:
    if callee and "." in callee and not _is_worth_following(callee.rpartition(".")[2], statement):
        return False
    path = Site.of_path(callee, statement) if callee else None
    return path is None or screens.may_give_an_awaitable(path)


def _is_worth_following(method: str, statement: Statement) -> bool:
    may_give_one = screens.may_be_async(method, statement.scope) or screens.reaches_rx(
        statement.module
    )
    return may_give_one and not screens.is_a_stock_assertion(statement.module, method)


def _last_method(statement: Statement) -> str:
    """Return the name of the method whose call ends a statement, if there is one."""
    found = _LAST_METHOD.search(statement.code)
    return found[1] if found else ""


def _dropped_calls(module: Module) -> Iterator[Statement]:
    code, has_listed_assertions = module.code, module.project.settings.async_assertions
    for statement in module.by_keyword[""]:
        shape = (
            _CALL.match(code, statement.start, statement.end)
            if code[statement.end - 1] == ")"
            else None
        )
        if shape is None or (shape["stored"] and _is_read_later(shape["stored"], statement)):
            continue
        if has_listed_assertions:
            yield statement
        elif shape["callee"]:
            if may_be_awaitable(shape["callee"], statement):
                yield statement
        elif not (method := _last_method(statement)) or _is_worth_following(method, statement):
            yield statement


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
        statement = module.statement_at(found.start())
        if found["more"] or may_be_awaitable(found["callee"], statement):
            yield statement


def _may_unpack_a_coroutine(statement: Statement) -> bool:
    shape = (
        _UNPACKING.match(statement.code)
        if statement.scope.is_async and statement.code.endswith(")")
        else None
    )
    return shape is not None and may_be_awaitable(shape["callee"], statement)


DROPPED_CALLS = Screen(_dropped_calls)
UNPACKED_CALLS = keywords("").where(_may_unpack_a_coroutine)
AWAITED_MEMBERS = Screen(_awaits_of_a_member)
DROPPED_LISTS = words("for").where(lambda statement: statement.code.startswith("["))
