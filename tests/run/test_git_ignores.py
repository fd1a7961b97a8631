import random
import subprocess

import pytest
from support import SEEDS, Project

FOLDERS = ["", "a/", "b/", "a/b/", "a/b/c d/", "b/a/", "é/"]
FILES = [folder + name for folder in FOLDERS for name in ("test_x.py", "test_y.py")]
STEMS = [
    "*", "**", "*/", "a", "b", "a/b", "a/*", "a/**", "**/b", "a/**/test_x.py", "*.py", "test_x.py",
    "test_[xz].py", "test_[!x].py", "test_?.py", "test_[[:lower:]].py", "c d", "c\\ d", "é", "./a",
    "a//b", "[", "\\", "#a", "a ", " a", "**.py", "***", "A", "",
]  # fmt: skip


def linted(project, *paths):
    return {project.name(path) for path in project.lint(*paths, force_exclude=True).files}


def random_rules(rng):
    def line():
        return (
            rng.choice(["", "!"])
            + rng.choice(["", "", "/"])
            + rng.choice(STEMS)
            + rng.choice(["", "", "/"])
        )

    return "".join(line() + rng.choice(["\n", "\r\n"]) for _ in range(rng.randrange(4))).encode()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_files_are_those_that_git_does_not_ignore(project, seed):
    rng, sizes = random.Random(seed), set()
    project.write(dict.fromkeys(FILES, "")).git("init")
    project.git("config", "core.excludesFile", str(project.root.parent / "global"))
    project.git("add", "--force", "pyproject.toml", *rng.sample(FILES, seed))
    places = ["../global", ".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore"]
    for _ in range(60):
        project.write({place: random_rules(rng) for place in places})
        asked = subprocess.run(
            ["git", "check-ignore", "-z", "--stdin"],
            input="\0".join(FILES).encode(),
            capture_output=True,
            check=False,
        )
        expected = set(FILES) - set(asked.stdout.decode().split("\0"))
        assert linted(project) == expected
        if below := {name for name in expected if name.startswith("a/b/")}:
            assert linted(project, "a/b") == below
        sizes.add(len(expected))
    assert len(sizes) > 5


@pytest.mark.parametrize("is_repository", [True, False])
def test_a_gitignore_that_is_an_allow_list_is_followed(project, is_repository):
    project.write({".gitignore": "*\n!*/\n!test_a.py\n", "t/test_a.py": "", "t/test_b.py": ""})
    if is_repository:
        project.git("init")
    assert linted(project) == linted(project, "t") == {"t/test_a.py"}


def test_an_ignored_folder_is_searched_when_it_is_named(project):
    project.write({".gitignore": "out", "out/sub/.gitignore": "test_b.py"}).git("init")
    project.write({"out/sub/test_a.py": "", "out/sub/test_b.py": ""})
    assert linted(project) == set()
    assert linted(project, "out") == linted(project, "out/sub") == {"out/sub/test_a.py"}


def test_a_nested_repository_has_its_own_rules(project):
    project.write({".gitignore": "test_a.py"}).git("init")
    inner = Project(project.root / "inner")
    inner.write({".gitignore": "test_b.py", "test_a.py": "", "test_b.py": ""}).commit()
    assert linted(project) == {"inner/test_a.py"}


def test_a_repositorys_own_program_is_not_run(project):
    project.write({"test_a.py": ""}).commit()
    project.git("config", "core.fsmonitor", "touch ran #")
    project.lint(changed_since="main")
    assert not (project.root / "ran").exists()


def test_without_git_every_file_is_linted_with_a_note(project, monkeypatch):
    project.write({".gitignore": "test_a.py", "test_a.py": ""}).git("init")
    monkeypatch.setenv("PATH", "")
    report = project.lint()
    [note] = report.notes
    assert (len(report.files), "cannot run git" in note) == (1, True)
