"""What the rules on waits and lost failures advise and fix must work when it is followed."""

import textwrap

import pytest
from support import DEPENDS_ON_REACTLINT

HEAD = "import threading, time\nfrom reactlint.testing import eventually, should, until\n"
GUESS = "kiln.fire()\ntime.sleep(1)\nassert kiln.hot"
JOIN = "await kiln.light()\nstoker = threading.Thread(target=kiln.stoke)\nstoker.start()\nstoker.join()"


def written(project, body, header="async def test_a(kiln):"):
    source = f"{HEAD}{header}\n{textwrap.indent(body, '    ')}\n"
    return project.write({"pyproject.toml": DEPENDS_ON_REACTLINT, "test_a.py": source})


def test_asserting_a_timed_wait_is_never_safe(project):
    body = "jammed = threading.Event()\nkiln.on_jam(jammed.set)\njammed.wait(1)"
    before = written(project, body, "def test_a(kiln):").read("test_a.py")
    assert project.found(fix=True) == [("test_a.py", 6, "RL503")]
    assert project.read("test_a.py") == before
    assert project.found(fix=True, unsafe_fixes=True) == []
    assert project.read("test_a.py").endswith("    assert jammed.wait(1)\n")


def test_a_pause_is_never_asserted(project):
    before = written(project, "threading.Event().wait(0.01)", "def test_a():").read("test_a.py")
    project.lint(fix=True, unsafe_fixes=True)
    assert project.read("test_a.py") == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("until(lambda: kiln.hot).wait()", "await until(lambda: kiln.hot)"),
        ("heat = should(kiln.heat).emit().wait()", "heat = await should(kiln.heat).emit()"),
        ("with should(kiln.heat).emit():\n    kiln.fire()", "async with should(kiln.heat).emit():"),
        (
            "for attempt in eventually():\n    with attempt:\n        assert kiln.hot",
            "async for attempt in",
        ),
        ("while not kiln.hot:\n    time.sleep(1)", "    await asyncio.sleep(1)"),
    ],
)
def test_a_blocking_wait_gets_its_async_form(project, before, after):
    assert [code for _, _, code in written(project, before).found(fix=True)] == ["RL304"]
    assert project.found(fix=True, unsafe_fixes=True) == []
    assert f"    {after}" in project.read("test_a.py")


@pytest.mark.parametrize(
    ("above", "conftest", "function"),
    [
        ("", "", "asyncio.to_thread"),
        ("import trio\n", "", "trio.to_thread.run_sync"),
        ("", "import trio\n", "trio.to_thread.run_sync"),
        ("import pytest, trio\n@pytest.mark.anyio\n", "", "anyio.to_thread.run_sync"),
        ("import pytest, trio\n@pytest.mark.asyncio\n", "", "asyncio.to_thread"),
    ],
)
def test_advice_names_the_tests_own_library(project, above, conftest, function):
    written(project, JOIN, above + "async def test_a(kiln):").write({"conftest.py": conftest})
    assert [finding.help for finding in project.lint().findings] == [
        f"await `{function}(stoker.join)`"
    ]


@pytest.mark.parametrize(("code", "expected"), [("ASYNC251", []), ("ASYNC110", ["RL304"])])
def test_another_linters_code_for_a_blocking_sleep_suppresses(project, code, expected):
    written(project, GUESS.replace("(1)", f"(1)  # noqa: E501, {code}"))
    assert [code for _, _, code in project.found()] == expected


@pytest.mark.parametrize(
    ("expected", "effect"), [("[]", "cannot fail the test"), ("[20]", "goes unseen")]
)
def test_the_message_says_what_a_dropped_stream_error_costs(project, expected, effect):
    subscribe = "reactivex.defer(kiln.heat).subscribe(seen.append, print)"
    body = f"seen = []\n{subscribe}\nassert seen == {expected}"
    [finding] = written(project, body, "import reactivex\ndef test_a(kiln):").lint().findings
    assert finding.message.endswith(effect)


@pytest.mark.parametrize(
    ("error", "ending"), [("caught", "is `caught.value`"), ("caught.value", "`with` block")]
)
def test_the_help_says_if_an_assertion_would_fail_once_moved(project, error, ending):
    body = f"with pytest.raises(OSError) as caught:\n    kiln.fire()\n    assert {error}.errno == 5"
    [finding] = written(project, body, "import pytest\ndef test_a(kiln):").lint().findings
    assert finding.help.endswith(ending)


def test_the_help_for_a_sleep_offers_both_cures(project):
    body = "kiln.fire()\nawait trio.sleep(0.15)\nassert kiln.pots == 1"
    [finding] = written(project, body, "import trio\nasync def test_a(kiln):").lint().findings
    assert finding.help.startswith("delete the sleep if nothing needs it, or wait on the condition")
    assert "`trio.Event`" in finding.help


@pytest.mark.parametrize(("guard", "labels"), [("raise OSError(path)", 0), ("assert path", 1)])
def test_a_helpers_raise_is_not_shown_as_the_check_that_needs_the_sleep(project, guard, labels):
    helper = (
        f"def remove(path):\n    if os.path.isdir(path):\n        {guard}\n    os.remove(path)\n"
    )
    body = "kiln.fire()\ntime.sleep(1)\nremove(kiln.log)"
    written(project, body, f"import os\n{helper}def test_a(kiln):")
    [finding] = project.lint().findings
    assert len(finding.related) == labels
