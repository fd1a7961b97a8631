import pytest
from support import SLEEPY

from reactlint import ReactlintError


def linted(project, *paths, **options):
    return [project.name(path) for path in project.lint(*paths, **options).files]


def test_test_code_is_found_and_product_code_is_not(project):
    wanted = ["app/a_test.py", "app/test_b.py", "app/tests.py", "conftest.py", "tests/sub/util.py"]
    project.write(dict.fromkeys([*wanted, "app/core.py", "app/testing/client.py"], ""))
    assert linted(project) == wanted


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", '[tool.pytest.ini_options]\npython_files = "check_*.py"'),
        ("pyproject.toml", '[tool.pytest]\npython_files = ["check_*.py"]'),
        ("pytest.ini", "[pytest]\npython_files = check_*.py"),
        ("tox.ini", "[pytest]\npython_files =\n  check_*.py"),
        ("setup.cfg", "[tool:pytest]\npython_files = check_*.py"),
    ],
)
def test_python_files_is_honoured(project, name, text):
    project.write({name: text, "check_a.py": "", "test_b.py": ""})
    assert linted(project) == ["check_a.py"]


def test_ignored_files_and_environments_are_skipped(project):
    skipped = ["out/test_a.py", "sub/test_gen.py", "env/lib/test_c.py", ".tox/test_d.py"]
    project.write(dict.fromkeys([*skipped, "sub/test_kept.py", "env/pyvenv.cfg"], ""))
    project.write({".gitignore": "out/\r\n\\\n", "sub/.gitignore": "test_*\n!test_kept.py"})
    assert linted(project) == ["sub/test_kept.py"]
    assert linted(project, "out") == ["out/test_a.py"]


def test_a_named_file_is_linted_unless_excludes_are_forced(project):
    project.write({"core.py": SLEEPY, "old/test_a.py": SLEEPY, "test_b.py": ""})
    project.write({"pyproject.toml": '[tool.reactlint]\nexclude = ["old"]'})
    names = ["core.py", "old/test_a.py", "test_b.py"]
    assert linted(project, *names) == names
    assert linted(project, *names, force_exclude=True) == linted(project) == ["test_b.py"]


def test_folders_above_the_project_do_not_count(project):
    project.write({"build/tests/app/.git/HEAD": "", "build/tests/app/core.py": ""})
    project.write({"build/tests/app/test_a.py": ""})
    files = ["build/tests/app/core.py", "build/tests/app/test_a.py"]
    assert linted(project, *files, force_exclude=True) == files[1:]


def test_include_adds_test_code(project):
    project.write({"pyproject.toml": '[tool.reactlint]\ninclude = ["specs/"]', "specs/a.py": ""})
    assert linted(project) == ["specs/a.py"]


def test_finding_no_test_file_is_not_a_pass(project):
    project.write({"core.py": ""})
    done = project.call()
    assert (done.returncode, "no test files" in done.stderr) == (2, True)
    assert project.call("--force-exclude", "--force-exclude", "core.py").returncode == 0
    with pytest.raises(ReactlintError, match=r"nowhere\.py: no such file"):
        project.lint("nowhere.py")


def test_a_template_and_a_broken_sample_do_not_stop_the_search(project):
    project.write(
        {
            "template/{{cookiecutter.name}}/pyproject.toml": "[{{cookiecutter.name}}]",
            "template/{{cookiecutter.name}}/tests/test_a.py": "import {{cookiecutter.name}}",
            "tests/samples/invalid/pyproject.toml": "[project",
            "tests/samples/invalid/src/core.py": "",
            "tests/test_b.py": "",
        }
    )
    assert linted(project) == ["tests/test_b.py"]


@pytest.mark.parametrize(
    ("folder", "files"),
    [
        ("template/{{name}}", {"pyproject.toml": "[project"}),
        ("template/{% if web %}web{% endif %}", {"pyproject.toml": "[project"}),
        ("template", {"pyproject.toml": "[project]\n{% if web %}\n"}),
        ("template", {"pyproject.toml": "[project]\nname = {{ name }}\n"}),
        ("template", {"pytest.ini": "[pytest]\n{% if web %}\n"}),
        ("excluded/sample", {"pyproject.toml": "[project"}),
        ("build/sample", {"pyproject.toml": "[project"}),
    ],
)
def test_a_hook_skips_the_projects_that_a_search_skips(project, folder, files):
    inside = {f"{folder}/{name}": text for name, text in files.items()}
    sources = [f"{folder}/app.py", f"{folder}/tests/test_a.py", "test_{{name}}.py", "test_b.py"]
    project.write(
        {"reactlint.toml": 'exclude = ["excluded"]', **dict.fromkeys(sources, ""), **inside}
    )
    assert linted(project) == linted(project, *sources, force_exclude=True) == ["test_b.py"]


def test_a_hook_skips_a_sample_with_invalid_settings_and_no_tests(project):
    project.write({"sample/pyproject.toml": "[project", "sample/app.py": "", "test_b.py": ""})
    assert linted(project, "sample/app.py", "test_b.py", force_exclude=True) == ["test_b.py"]


def test_invalid_settings_above_tests_are_an_error(project):
    settings = 'changelog = "{{ version }}"\n[project'
    project.write({"sub/pyproject.toml": settings, "sub/tests/test_a.py": "", "test_b.py": ""})
    with pytest.raises(ReactlintError, match="not valid TOML"):
        project.lint()
    with pytest.raises(ReactlintError, match="not valid TOML"):
        project.lint("sub/tests/test_a.py", force_exclude=True)
