import textwrap

import pytest

from reactlint.config.layout import Layouts
from reactlint.config.project import Project
from reactlint.config.settings import Options
from reactlint.syntax.outline import read_module


@pytest.fixture
def outline(project):
    """Return a function that reads a text as the project's `test_a.py`."""
    path = str(project.root / "test_a.py")
    model = Project(Layouts(Options()).of(path))
    return lambda source: read_module(path, textwrap.dedent(source), model)


@pytest.fixture
def marked(outline):
    """Return a function that gives the statement on the line of a text that ends in `# here`."""

    def find(source):
        module = outline(source)
        line = module.text[: module.text.index("# here")].count("\n") + 1
        return next(statement for statement in module.statements if statement.line == line)

    return find
