"""Check each rule against the cases in its folder. Each file or folder there is one project.

`# expect: a|b` requires one of those rules on that line, `# may: a` allows one, and any other
finding is a false alarm. The marks are model-labelled, which means by a language model.
"""

import ast
import re
import shutil
from pathlib import Path

import pytest

from reactlint.analysis import vocabulary
from reactlint.engine.catalogue import built_in_rules

HERE = Path(__file__).parent
CASES = sorted(path for path in HERE.glob("[!_]*/[!_.]*"))
RULES = [rule.name for rule in built_in_rules() if rule.check]
OFF_BY_DEFAULT = [rule.name for rule in built_in_rules() if not rule.default]
MARKER = re.compile(r"  # (expect|may): ([\w|-]+)$")


def copy(case, project):
    if case.is_dir():
        shutil.copytree(case, project.root, dirs_exist_ok=True)
    else:
        shutil.copy(case, project.root)
        if (rule := case.parent.name.replace("_", "-")) in OFF_BY_DEFAULT:
            project.write({"pyproject.toml": f"[tool.reactlint]\nextend-select = ['{rule}']\n"})
    return project


@pytest.fixture(params=CASES, ids=lambda case: f"{case.parent.name}/{case.name}")
def case(request, project):
    return copy(request.param, project)


def test_findings_are_the_marked_lines(case):
    marked = {
        (case.name(path), number): (marker[1], marker[2].split("|"))
        for path in case.root.rglob("*.py")
        for number, line in enumerate(path.read_text().split("\n"), 1)
        if (marker := MARKER.search(line))
    }
    report = case.lint()
    assert report.errors == []
    found = [((case.name(each.path), each.line), each.name) for each in report.findings]
    unmarked = [
        (place, name) for place, name in found if name not in marked.get(place, ("", ()))[1]
    ]
    assert not unmarked, "these findings have no `# expect:` comment"
    expected = sorted(place for place, (kind, _) in marked.items() if kind == "expect")
    reported = [place for place, _ in found if place in expected]
    assert reported == expected, "each line with `# expect:` must be reported once"


def test_the_screen_hides_nothing(case):
    assert case.lint(select=("ALL",)) == case.lint(select=("ALL",), screen=False)


def test_a_file_alone_gives_what_it_gives_in_its_project(case):
    whole = case.lint()
    assert [
        finding for path in whole.files for finding in case.lint(path).findings
    ] == whole.findings


def test_fixes_converge_and_parse(case):
    case.write({"requirements.txt": "reactlint\n"})
    first = case.lint(fix=True, unsafe_fixes=True)
    assert first.errors == []
    if first.fixed:
        second = case.lint(fix=True, unsafe_fixes=True, screen=False)
        assert second.fixed == 0
        assert "RL900" not in {finding.code for finding in second.findings}


def test_each_rule_has_one_folder_of_cases():
    assert {case.parent.name for case in CASES} == {name.replace("-", "_") for name in RULES}


@pytest.mark.parametrize("name", RULES)
def test_a_rule_has_flagged_and_clean_cases(name):
    sources = [path.read_text() for path in (HERE / name.replace("-", "_")).rglob("*.py")]
    tests = [
        "\n".join(source.split("\n")[node.lineno - 1 : node.end_lineno])
        for source in sources
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name.startswith("test")
    ]
    assert any(f"# expect: {name}" in source for source in sources)
    assert any("# expect" not in test for test in tests)


def test_each_guess_from_a_name_has_a_case_that_fails_without_it(project, tmp_path, monkeypatch):
    guesses = {
        name: words
        for name, words in vars(vocabulary).items()
        if isinstance(words, vocabulary.Words)
    }
    needless, matched, holds = set(guesses), set(), vocabulary.Words.holds_at
    muted = None

    def spy(words, *arguments):
        if words is not muted and holds(words, *arguments):
            matched.add(words)
            return True
        return False

    monkeypatch.setattr(vocabulary.Words, "holds_at", spy)
    for number, case in enumerate(CASES):
        if not needless:
            break
        folder = copy(case, type(project)(tmp_path / str(number)).write({"pyproject.toml": ""}))
        muted = None
        matched.clear()
        usual = folder.lint(folder.root).findings
        for name in [name for name in needless if guesses[name] in matched]:
            muted = guesses[name]
            if folder.lint(folder.root).findings != usual:
                needless.remove(name)
    assert not needless, " ".join(sorted(needless))
