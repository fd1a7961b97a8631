import textwrap

import pytest
from support import DEPENDS_ON_REACTLINT


@pytest.fixture
def fixed(project):
    """Return a function that gives a test file's source after every fix."""

    def fix(source, settings="", name="test_a.py"):
        project.write({"pyproject.toml": DEPENDS_ON_REACTLINT + settings, name: source})
        assert project.lint(fix=True, unsafe_fixes=True, select=("RL2", "RL3")).errors == []
        return project.read(name)

    return fix


@pytest.fixture
def rewritten(fixed):
    """Return a function that gives the rewrite of a sleep and what follows it, or None."""

    def rewrite(after, before="kiln.fire()", sleep="await asyncio.sleep(1)"):
        header = f"{'async ' * sleep.startswith('await')}def test_a(self, kiln):\n"
        opening = header + textwrap.indent(before + "\n", "    ")
        source = "import asyncio\nimport time\n\n\n" + opening
        source += textwrap.indent(f"{sleep}\n{after}\n", "    ")
        result = fixed(source)
        return None if result == source else textwrap.dedent(result.partition(opening)[2]).rstrip()

    return rewrite
