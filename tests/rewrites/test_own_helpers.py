"""The help and the fix use a project's own wait helper, but only one that fails on a timeout."""

import textwrap

import pytest
from support import SLEEPY

POLL = """\
end = time.monotonic() + timeout
while time.monotonic() < end:
    if ready():
        return
    time.sleep(0.01)
"""
RAISING = POLL + "raise TimeoutError"
FAILING = {
    "raises": RAISING,
    "asserts once more": POLL + "assert ready(), 'timed out'",
    "asserts in the loop": """\
        end = time.monotonic() + timeout
        while not ready():
            assert time.monotonic() < end
            time.sleep(0.01)""",
    "counts": """\
        for _ in range(100):
            result = ready()
            if result:
                break
            time.sleep(0.01)
        else:
            pytest.fail("timed out")""",
}
PASSING = {
    "warns": POLL + "warnings.warn('gave up')",
    "returns False": POLL + "return False",
    "fails only at times": POLL + "if STRICT:\n    raise TimeoutError",
    "catches its failure": POLL + "try:\n    assert ready()\nexcept AssertionError:\n    pass",
    "never ends": "while not ready():\n    time.sleep(0.01)",
}
ASYNC_TEST = SLEEPY.replace("def", "async def").replace("time.", "await asyncio.")
ASYNC_POLL = "    while not ready():\n        await asyncio.sleep(0.01)\n"


def helper(body, header="def wait_until(ready, timeout=1):"):
    imports = "import anyio, asyncio, pytest, time, warnings"
    return f"{imports}\n{header}\n{textwrap.indent(textwrap.dedent(body), '    ')}\n"


def finding_in(project, source, conftest=""):
    project.write({"pyproject.toml": "", "conftest.py": conftest, "test_a.py": source})
    [finding] = project.lint(select=("RL201",)).findings
    return finding


def last_lines(project, source, conftest=""):
    """Return what follows `kiln.fire()` after the fix, in a project without reactlint's waits."""
    finding_in(project, source, conftest)
    project.lint(fix=True, unsafe_fixes=True, select=("RL201",))
    return textwrap.dedent(project.read("test_a.py").partition("kiln.fire()\n")[2]).splitlines()


@pytest.mark.parametrize("body", FAILING.values(), ids=FAILING)
def test_a_helper_that_fails_is_advised_and_used(project, body):
    assert finding_in(project, helper(body) + SLEEPY).help.endswith("this project's `wait_until`")
    expected = ["wait_until(lambda: kiln.hot)", "assert kiln.hot"]
    assert last_lines(project, helper(body) + SLEEPY) == expected


@pytest.mark.parametrize("body", PASSING.values(), ids=PASSING)
def test_a_helper_that_does_not_fail_is_neither_advised_nor_used(project, body):
    caller = "def test_b(kiln):\n    done = wait_until(lambda: kiln.hot)\n    assert done\n"
    finding = finding_in(project, helper(body) + caller + SLEEPY)
    assert "wait_until" not in finding.help
    assert finding.fix is None


@pytest.mark.parametrize(
    ("deadline", "is_advised"),
    [("async with asyncio.timeout(1):", True), ("with anyio.move_on_after(1):", False)],
)
def test_a_poll_is_advised_only_if_its_deadline_raises(project, deadline, is_advised):
    source = helper(f"{deadline}\n{ASYNC_POLL}", "async def wait_until(ready):") + ASYNC_TEST
    assert ("wait_until" in finding_in(project, source).help) == is_advised
    assert (last_lines(project, source)[0] == "await wait_until(lambda: kiln.hot)") == is_advised


def test_a_helper_that_swallows_its_timeout_is_not_advised(project):
    guarded = textwrap.indent(f"async with asyncio.timeout(1):\n{ASYNC_POLL}", "    ")
    body = f"try:\n{guarded}except TimeoutError:\n    pass"
    source = helper(body, "async def wait_until(ready):") + ASYNC_TEST
    assert "wait_until" not in finding_in(project, source).help


@pytest.mark.parametrize(
    "source",
    [
        helper(RAISING.replace("if ready", "if not ready")),
        helper(RAISING, "def wait_until(ready, what, timeout=1):"),
        helper(
            RAISING.replace(
                "if ready():\n        return",
                "with contextlib.suppress(AssertionError):\n        return ready()",
            )
        ),
    ],
    ids=["waits for false", "needs another argument", "retries assertions"],
)
def test_a_helper_that_takes_something_else_is_not_called(project, source):
    assert finding_in(project, source + SLEEPY).fix is None


@pytest.mark.parametrize("parameter", ["timeout", "timeout=0.2"])
def test_a_timeout_that_is_missing_or_too_short_is_passed(project, parameter):
    source = helper(RAISING, f"def wait_until(ready, {parameter}):") + SLEEPY
    assert last_lines(project, source)[0] == "wait_until(lambda: kiln.hot, timeout=10)"


def test_a_short_quiet_window_stands_in_for_the_hold(project):
    test = SLEEPY.replace("kiln.hot", "len(kiln.pots) == 2") + "    assert kiln.pots[0].hot\n"
    assert last_lines(project, helper(RAISING) + test) == [
        "wait_until(lambda: len(kiln.pots) == 2 and kiln.pots[0].hot)",
        "time.sleep(0.1)",
        "assert len(kiln.pots) == 2",
        "assert kiln.pots[0].hot",
    ]
    assert project.found() == []


def test_a_fixture_is_called_only_by_a_test_that_requests_it(project):
    inner = textwrap.indent(RAISING, "    ")
    body = f"def wait(ready, timeout=1):\n{inner}\nreturn wait"
    conftest = helper(body, "@pytest.fixture\ndef wait_until():")
    finding = finding_in(project, SLEEPY, conftest)
    assert finding.help.endswith("this project's `wait_until`")
    assert finding.fix is None
    requesting = SLEEPY.replace("(kiln)", "(kiln, wait_until)")
    assert last_lines(project, requesting, conftest)[0] == "wait_until(lambda: kiln.hot)"


def test_a_sync_helper_is_not_advised_in_an_async_test(project):
    assert "wait_until" not in finding_in(project, helper(RAISING) + ASYNC_TEST).help
