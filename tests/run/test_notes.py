import json

import pytest
from support import SLEEPY

from reactlint.engine.linter import Engine


@pytest.fixture
def noted(project, monkeypatch):
    lint_text = Engine.lint_text

    def with_notes(self, path, text):
        return lint_text(self, path, text)._replace(notes=("shared", project.name(path)))

    monkeypatch.setattr(Engine, "lint_text", with_notes)
    return project.write({"test_a.py": "", "test_b.py": SLEEPY})


def test_notes_are_gathered_once_each_and_kept_by_the_cache(noted, monkeypatch):
    first = noted.lint(cache=True)
    assert first.notes == ("shared", "test_a.py", "test_b.py")
    monkeypatch.delattr(Engine, "lint_bytes")
    assert noted.lint(cache=True) == first


def test_a_note_is_shown_and_fails_nothing(project):
    project.write({"test_a.py": "", "test\x1b.py": "def test_a(:"})
    done = project.run("--quiet", "--output-format=json")
    [note] = json.loads(done.stdout)["summary"]["notes"]
    assert note.endswith("it is not linted unless `include` lists it")
    assert (done.returncode, done.stderr) == (
        0,
        f"reactlint: note: {note}\n".replace("\x1b", r"\x1b"),
    )
