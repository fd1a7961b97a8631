"""Refactorings that keep a test's meaning must keep its findings. They are tried on every case."""

import ast
import random
from collections import Counter

import pytest
from support import SEEDS
from test_cases import CASES, copy

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
MISLEADING_NAMES = """t ex created elapsed ttl timeout deadline errors mock fake db loop log task
    event attempt lock retries count ready""".split()
FINDINGS_BY_SOURCES = {}


@pytest.fixture(params=CASES, ids=lambda case: f"{case.parent.name}/{case.name}")
def case(request, project):
    return copy(request.param, project)


def findings_in(case):
    """Return every rule's findings, each with the name of its file.

    Sources are linted only once, because each test starts from the same ones, and a refactoring
    often leaves them as they were.
    """
    files = sorted(path for path in case.root.rglob("*") if path.is_file())
    key = tuple((case.name(path), path.read_bytes()) for path in files)
    if key not in FINDINGS_BY_SOURCES:
        report = case.lint(select=("ALL",))
        assert report.errors == []
        FINDINGS_BY_SOURCES[key] = [(case.name(found.path), found) for found in report.findings]
    return FINDINGS_BY_SOURCES[key]


def findings_by_function(case):
    """Return the file, function and code of each finding, without its position."""
    return [(file, finding.function, finding.code) for file, finding in findings_in(case)]


def outermost_functions(node):
    for child in ast.iter_child_nodes(node):
        yield from [child] if isinstance(child, FUNCTIONS) else outermost_functions(child)


def names_in(node, context):
    names = (child for child in ast.walk(node) if isinstance(child, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, context)}


def parameters_in(function):
    return {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}


def local_variables(function):
    """Return the names that are only assigned to. A leading underscore says that one is unused."""
    others = parameters_in(function)
    for node in ast.walk(function):
        if isinstance(node, ast.ClassDef):
            fields = (child for child in node.body if not isinstance(child, FUNCTIONS))
            others.update(*(names_in(field, ast.Store) for field in fields))
        elif isinstance(node, ast.Global):
            others.update(node.names)
        if isinstance(node, (*FUNCTIONS, ast.ClassDef, ast.ExceptHandler, ast.alias)):
            others.add(getattr(node, "asname", None) or node.name)
    return sorted(name for name in names_in(function, ast.Store) - others if name[0] != "_")


def rename_locals(tree, rng):
    taken = names_in(tree, ast.expr_context) | parameters_in(tree)
    for function in outermost_functions(tree):
        free = [name for name in MISLEADING_NAMES if name not in taken]
        new_names = dict(zip(local_variables(function), rng.sample(free, len(free)), strict=False))
        for node in ast.walk(function):
            if isinstance(node, ast.Name):
                node.id = new_names.get(node.id, node.id)
            elif isinstance(node, ast.Nonlocal):
                node.names = [new_names.get(name, name) for name in node.names]


def test_comments_layout_and_quotes_change_no_finding(case):
    as_written = findings_by_function(case)
    for path in case.root.rglob("*.py"):
        path.write_text(ast.unparse(ast.parse(path.read_text())))
    assert findings_by_function(case) == as_written


def test_renaming_local_variables_changes_no_finding(case):
    as_written = findings_by_function(case)
    sources = {path: path.read_text() for path in case.root.rglob("*.py")}
    for seed in SEEDS:
        for path, source in sources.items():
            tree = ast.parse(source)
            rename_locals(tree, random.Random(seed))
            path.write_text(ast.unparse(tree))
        assert findings_by_function(case) == as_written


def is_a_poll(statement):
    called = (node.func for node in ast.walk(statement) if isinstance(node, ast.Call))
    pauses = any(getattr(function, "attr", "") == "sleep" for function in called)
    ends_early = any(isinstance(node, ast.Break) for node in ast.walk(statement))
    return pauses and (
        isinstance(statement, ast.While) or (isinstance(statement, ast.For) and ends_early)
    )


def can_be_extracted(statement, test):
    """Return True if the statement gives nothing back to the test: no result and no variable."""
    rest = [other for other in test.body if other is not statement]
    used_elsewhere = set().union(*(names_in(other, ast.expr_context) for other in rest))
    leaves = any(isinstance(node, ast.Return | ast.Yield) for node in ast.walk(statement))
    return not leaves and names_in(statement, ast.Store).isdisjoint(used_elsewhere)


def extract_helpers(tree, is_wanted):
    tests = [node for node in tree.body if isinstance(node, FUNCTIONS) and node.name[:4] == "test"]
    for test in tests:
        own = parameters_in(test) | names_in(test, ast.Store)
        own |= {node.name for node in test.body if isinstance(node, (*FUNCTIONS, ast.ClassDef))}
        for index, statement in enumerate(test.body):
            if is_wanted(statement) and can_be_extracted(statement, test):
                given = own & names_in(statement, ast.Load) - names_in(statement, ast.Store)
                call = f"part_{statement.lineno}({', '.join(sorted(given))})"
                awaits = any(isinstance(node, ast.Await) for node in ast.walk(statement))
                [helper] = ast.parse(f"{'async ' * awaits}def {call}: pass").body
                helper.body = [statement]
                tree.body.append(helper)
                [test.body[index]] = ast.parse(f"{'await ' * awaits}{call}").body


@pytest.mark.parametrize("kind", ["poll", "check"])
def test_moving_a_poll_or_a_check_into_a_helper_changes_no_finding(case, kind):
    """A check that has a finding is not moved, as a helper's parameters have no known class."""
    as_written = findings_in(case)
    for path in case.root.rglob("*.py"):
        reported = {finding.line for file, finding in as_written if file == case.name(path)}

        def is_a_plain_check(statement, reported=reported):
            lines = range(statement.lineno, statement.end_lineno + 1)
            return isinstance(statement, ast.Assert) and reported.isdisjoint(lines)

        tree = ast.parse(path.read_text())
        extract_helpers(tree, is_a_poll if kind == "poll" else is_a_plain_check)
        path.write_text(ast.unparse(tree))
    moved = Counter(finding.code for _, finding in findings_in(case))
    assert moved == Counter(finding.code for _, finding in as_written)
