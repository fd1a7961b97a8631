"""The text that gives a test a virtual clock, laid out as a formatter would."""

import re

from reactlint.authoring import edits
from reactlint.authoring.rule import Change
from reactlint.prove.sleeps.cures.cure import Edits, Refusal
from reactlint.syntax.signature import signature
from reactlint.syntax.tree import Scope, Statement

_FIXTURE = "autojump_clock"
_RUNNERS_MARK = re.compile(r"\bmark\.(?:asyncio|anyio)\b")
_Imports = list[tuple[str, str]]


def with_the_mark(test: Scope, has_timers: bool) -> Edits:
    """Return the edit that adds looptime's mark: below that of the runner, or else on top."""
    assert test.header
    top = [*test.decorators, test.header][0]
    marks, imports = _spelling(top, "pytest", "mark")
    start, start_imports = _start_argument(top, has_timers)
    mark = f"{edits.indent_of(top)}@{marks}.looptime" + (f"({start})\n" if start else "\n")
    above = [decorator for decorator in test.decorators if _RUNNERS_MARK.search(decorator.code)]
    code = test.module.code
    at = code.index("\n", above[0].end) + 1 if above else top.start - len(edits.indent_of(top))
    return Edits([(at, at, mark)], imports + start_imports)


def with_the_patch(test: Scope, has_timers: bool) -> Edits:
    """Return the edit that patches a test's own loop as its first step, where no mark reaches."""
    assert test.header
    first, module = test.header.body[0], test.module
    if not edits.has_own_lines(first):
        raise Refusal("the test's first statement shares its line")
    patch, patch_imports = _spelling(first, "looptime", "patch_event_loop")
    loop, loop_imports = _spelling(first, "asyncio", "get_running_loop")
    start, start_imports = _start_argument(first, has_timers)
    indent, arguments = edits.indent_of(first), ", ".join(filter(None, [f"{loop}()", start]))
    call = f"{indent}{patch}({arguments})"
    if not edits.fits(call, module):
        step = indent.removeprefix(edits.indent_of(test.header))
        call = f"{indent}{patch}(\n{indent}{step}{arguments}\n{indent})"
    above, below = (first, first.next) if first.does_nothing else (test.header, first)
    at = module.code.index("\n", above.end) + 1
    # Formatters put a blank line above a nested definition.
    is_a_definition = below and (below.defines or below.keyword == "@")
    gap = "\n" if is_a_definition and module.text[at] != "\n" else ""
    return Edits([(at, at, f"{call}\n{gap}")], [*patch_imports, *loop_imports, *start_imports])


def with_the_fixture(test: Scope) -> Edits:
    """Return the edit that adds pytest-trio's clock as the last parameter."""
    assert test.header
    parameters = signature(test).parameters.values()
    if any(parameter.star or parameter.has_default for parameter in parameters):
        raise Refusal("the test has optional parameters", f"request the fixture `{_FIXTURE}`")
    imported = edits.import_for(test.header, "trio")
    is_annotated = "->" in test.header.code or any(each.annotation for each in parameters)
    if imported and is_annotated:
        change = _add_parameter(test, f"{_FIXTURE}: {imported[0]}.abc.Clock")
        return Edits([change], [("trio", "")] if imported[1] else [])
    return Edits([_add_parameter(test, _FIXTURE)])


def _add_parameter(function: Scope, parameter: str) -> Change:
    """Return the edit that appends a parameter, with the header laid out as a formatter would."""
    header, module = function.header, function.module
    assert header
    if edits.has_comment(header):
        raise Refusal("a comment stands among the parameters", f"request the fixture `{_FIXTURE}`")
    start, end = module.code.index("(", header.start) + 1, signature(function).end - 1
    old = signature(function).parameters.values()
    parameters = [*(module.text[each.start : each.end].strip() for each in old), parameter]
    indent = edits.indent_of(header)
    inner = edits.indent_of(header.body[0]) if edits.has_own_lines(header) else indent + "    "
    one_each = "".join(f"\n{inner}{each}," for each in parameters) + f"\n{indent}"
    layouts = [", ".join(parameters), f"\n{inner}{', '.join(parameters)}\n{indent}"]
    before, after = indent + module.text[header.start : start], module.text[end : header.end]
    for layout in [] if module.code[start:end].rstrip().endswith(",") else layouts:
        if all(edits.fits(line, module) for line in (before + layout + after).split("\n")):
            return start, end, layout
    return start, end, one_each


def _start_argument(user: Statement, has_timers: bool) -> tuple[str, _Imports]:
    """Return the argument that lets a fixture's timers fire. By default, the clock starts at 0."""
    if not has_timers:
        return "", []
    clock, imports = _spelling(user, "time", "monotonic")
    return f"start={clock}", imports


def _spelling(user: Statement, package: str, name: str) -> tuple[str, _Imports]:
    """Return how a statement can spell a name of a package, and the imports that this needs."""
    bare, whole = edits.import_for(user, package, name), edits.import_for(user, package)
    is_imported_by_name = bare and not bare[1]
    if whole and not is_imported_by_name:
        return f"{whole[0]}.{name}", [(package, "")] if whole[1] else []
    if bare:
        return bare[0], [(package, name)] if bare[1] else []
    raise Refusal(f"the names `{package}` and `{name}` are taken in the test's module")
