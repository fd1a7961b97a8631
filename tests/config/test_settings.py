import pytest
from support import DROPPED, SLEEPY

from reactlint import ReactlintError


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("extend_select = []", ["`extend_select`", "did you mean `extend-select`"]),
        ('select = ["sleep-as-wiat"]', ["select", "did you mean `sleep-as-wait`"]),
        ('ignore = "RL201"', ["`ignore` must be a list of strings"]),
        ('guess-stores = "no"', ["`guess-stores` must be true or false"]),
        ('per-file-ignores = {"a.py" = ["RL777"]}', ["per-file-ignores", "`RL777`"]),
        ('stores = [{clients = ["a"], write = []}]', ["`write`", "did you mean `writes`"]),
        ('stores = [{name = "a"}]', ["needs `clients`"]),
        ("select = [", ["not valid TOML"]),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_nearest_spelling(project, line, words):
    project.write({"pyproject.toml": f"[tool.reactlint]\n{line}\n", "test_a.py": ""})
    with pytest.raises(ReactlintError) as raised:
        project.lint()
    assert [word for word in ["pyproject.toml", *words] if word not in str(raised.value)] == []


@pytest.mark.parametrize(
    ("settings", "options", "codes"),
    [
        ("", {}, ["RL102", "RL201"]),
        ('ignore = ["sleep-as-wait"]', {}, ["RL102"]),
        ('select = ["RL2"]', {}, ["RL201"]),
        ('select = ["RL201"]\nignore = ["RL2"]', {}, ["RL201"]),
        ('ignore = ["RL201"]', {"select": ("RL201",)}, ["RL201"]),
        ('select = ["RL1"]', {"extend_select": ("RL201",), "ignore": ("RL102",)}, ["RL201"]),
        ('ignore = ["ALL"]', {"isolated": True}, ["RL102", "RL201"]),
        ('per-file-ignores = {"test_b.py" = ["RL2"]}', {}, ["RL102"]),
    ],
)
def test_settings_and_options_select_the_rules(project, settings, options, codes):
    project.write({"reactlint.toml": settings, "test_a.py": DROPPED, "test_b.py": SLEEPY})
    assert [code for _, _, code in project.found(**options)] == codes


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        (
            "pytest.ini",
            "[pytest]\nmarkers\n    slow\n",
            "pytest.ini:2: .* unexpected line: 'markers'",
        ),
        ("pytest.ini", "[pytest]\ntimeout = 1\n".encode("utf-16"), "pytest.ini:1: "),
        ("tox.ini", "[pytest]\na = 1\na = 2\n", "tox.ini:3: .* duplicate name"),
        ("setup.cfg", "[tool:pytest]\naddopts = -m 'slow\n", "setup.cfg: .*`addopts`: No closing"),
    ],
)
def test_a_mistake_in_pytests_settings_is_named(project, name, text, words):
    with pytest.raises(ReactlintError, match=words):
        project.write({name: text, "test_a.py": ""}).lint()


def test_the_closest_settings_apply(project):
    project.write({"pyproject.toml": '[tool.reactlint]\nignore = ["RL201"]'})
    project.write({"a/pyproject.toml": "", "a/test_a.py": SLEEPY})
    project.write({"b/reactlint.toml": b"\xef\xbb\xbfignore = []\r\n", "b/test_b.py": SLEEPY})
    assert project.found() == [("b/test_b.py", 6, "RL201")]
    assert project.found(config="pyproject.toml") == []


def test_unreadable_source_cannot_be_switched_off(project):
    project.write({"test_a.py": "# reactlint: ignore-file[ALL]\ndef test_a(:\n"})
    assert project.found(ignore=("ALL", "RL900")) == [("test_a.py", 2, "RL900")]


def test_a_nul_in_a_setting_is_named(project):
    done = project.write({"reactlint.toml": 'baseline = "a\\u0000"', "test_a.py": ""}).call()
    assert (done.returncode, "`baseline` must be text without a NUL" in done.stderr) == (2, True)
