"""RL103's unsafe fix calls a method that a condition only names."""

import pytest

TEST = """import asyncio


class Basket:
    async def empty(self):
        return False


async def test_alarm():
    raised, basket = asyncio.Event(), Basket()
    {}
"""


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("assert raised.is_set", "assert raised.is_set()"),
        ("assert (raised.is_set), 'silent'", "assert (raised.is_set()), 'silent'"),
        ("while not raised.is_set: pass", "while not raised.is_set(): pass"),
        ("assert basket.empty", "assert await basket.empty()"),
    ],
)
def test_the_method_is_called_only_with_unsafe_fixes(project, before, after):
    project.write({"test_alarm.py": TEST.format(before)})
    assert project.lint(select=("RL103",), fix=True).fixed == 0
    report = project.lint(select=("RL103",), fix=True, unsafe_fixes=True)
    assert project.read("test_alarm.py") == TEST.format(after)
    assert not report.findings


def test_an_async_method_is_not_called_where_it_cannot_be_awaited(project):
    source = TEST.format("assert basket.empty").replace("async def test", "def test")
    report = project.write({"test_alarm.py": source}).lint(fix=True, unsafe_fixes=True)
    assert [finding.code for finding in report.findings] == ["RL103"]
    assert project.read("test_alarm.py") == source
