"""A retry gives up before a later timer could do the work, and soon after a tested one."""

import pytest
from support import SLEEPY

SLOW = "async def glaze():\n    await asyncio.sleep({})\nkiln.fire(glaze)"


@pytest.mark.parametrize(
    ("before", "timeout"),
    [
        ("kiln.fire(interval=6)", "timeout=4, "),
        ("kiln.fire(interval=6000)", "timeout=4, "),
        ("kiln.set_timeout(6)\nkiln.fire()", "timeout=4, "),
        ("kiln.interval = 6\nkiln.fire(timeout=3)", "timeout=2, "),
        ("kiln.fire(interval=9)\ntime.sleep(3)\nkiln.load()", "timeout=4, "),
        (SLOW.format(6), "timeout=4, "),
        ("kiln.fire()\nkiln.cancel()", "timeout=2, "),
        ("kiln.fire(interval=60)", ""),
        ("kiln.fire(interval=None)", ""),
        ("kiln.fire(interval=0)", ""),
        ("kiln.fire(timeout=0.5)", "timeout=2, "),
        ("loop.call_later(0.25, kiln.fire)", "timeout=2, "),
        ("kiln.ready.wait(timedelta(seconds=0.25))", "timeout=2, "),
        ("kiln.fire(ClientTimeout())", ""),
        ("await kiln.fire(_timeout=0.5)", ""),
        ("kiln.ready.wait(timeout=3)\nkiln.fire()", ""),
        ("kiln.fire(at=time.time())", ""),
        (SLOW.format(0.5), ""),
    ],
)
def test_the_timeout_fits_the_timer(rewritten, before, timeout):
    result = rewritten("assert kiln.pots == 2", before)
    assert result.startswith(f"async for attempt in eventually({timeout}hold=1):")


@pytest.mark.parametrize(
    "before",
    [
        "kiln.fire(interval=1)",
        "kiln.fire(interval=2)",
        "kiln.fire(interval_ms=60)",
        "kiln.fire(interval=kiln.pace)",
        "kiln.fire(timeout=0.75)",
        "kiln.fire(retry_delay=0.25)",
        "kiln.fire(0.25)",
        "kiln.start_heartbeat()",
        "start = time.monotonic()\nkiln.fire()",
        "pots, start = 2, time.monotonic()\nkiln.fire()",
        SLOW.format(2),
        SLOW.format("kiln.lag"),
        "async def glaze():\n    while True:\n        await asyncio.sleep(0.4)\nkiln.fire(glaze)",
    ],
)
def test_a_timer_that_is_close_or_unknown(project, rewritten, before):
    assert rewritten("assert kiln.pots == 2", before) is None
    assert "RL201" in [code for *_, code in project.found()]


@pytest.mark.parametrize(
    ("after", "is_retried"),
    [
        ("assert kiln.pots >= 2", True),
        ("assert 2 < kiln.pots", True),
        ("assert 'a' in kiln.pots", True),
        ("kiln.bell.assert_called()", True),
        ("assert kiln.exit_code == 3", True),
        ("assert kiln.state == 'failed'", True),
        ("assert kiln.state == 'glowing'", False),
        ("assert kiln.close_count == 1", False),
        ("assert 2 < kiln.pots < 9", False),
        ("kiln.bell.assert_called_once()", False),
        ("assert kiln.pots >= 2\nassert not kiln.full", False),
        ("assert kiln.pots >= 2\nawait asyncio.sleep(1)", False),
    ],
)
def test_a_timer_that_repeats_must_not_undo_the_claims(rewritten, after, is_retried):
    result = rewritten(after, "kiln.fire(interval=0.25)")
    assert ("timeout=2" in result) if is_retried else result is None


@pytest.mark.parametrize(
    ("counting", "is_retried"),
    [
        ("pots = kiln.pots", True),
        ("pots = 0\ndef count():\n    nonlocal pots\n    pots += 1\nkiln.on_pot = count", False),
    ],
)
def test_a_tick_cannot_change_a_count_that_was_taken_before(rewritten, counting, is_retried):
    before = f"kiln.fire(interval=0.25)\n{counting}"
    assert (rewritten("assert pots == 1\nassert kiln.hot", before) is not None) == is_retried


def test_a_short_sleep_still_gets_half_a_second(rewritten):
    result = rewritten("assert kiln.bell.called", "kiln.fire(0.01)", "await asyncio.sleep(0.05)")
    assert result == "await until(lambda: kiln.bell.called, timeout=0.5)"


def test_a_helper_that_asserts_may_set_a_timer(fixed):
    helper = "def light(kiln, interval):\n    assert kiln.fire(interval)\n"
    assert "timeout=3" in fixed(helper + SLEEPY.replace("kiln.fire()", "light(kiln, interval=5)"))


def test_an_assertion_about_a_timer(rewritten):
    assert rewritten("assert kiln.timeout_count == 1") is None


@pytest.mark.parametrize(
    ("scope", "option", "expected"),
    [
        ("", "size", "until(lambda: bool(kiln.hot), hold=0.5)"),
        ("", "flush_interval", "timeout=3, hold=0.5"),
        ("scope='module'", "flush_interval", "sleep(0.5)"),
        ("scope='module'", "timeout", "timeout=3, hold=0.5"),
    ],
)
def test_a_timer_of_the_set_up(project, fixed, scope, option, expected):
    fixture = f"import pytest\n@pytest.fixture({scope})\ndef kiln():\n    return Kiln({option}=5)\n"
    project.write({"conftest.py": fixture})
    assert expected in fixed(SLEEPY)


def test_a_fake_that_is_defined_outside_the_test(fixed):
    source = "import asyncio\nasync def glaze():\n    await asyncio.sleep(6)\n"
    test = (
        "async def test_a(kiln):\n    {}\n    await asyncio.sleep(1)\n    assert kiln.pots == 2\n"
    )
    assert "timeout=4" in fixed(source + test.format("kiln.fire(glaze())"))
    assert "eventually(hold=1)" in fixed(source + test.format("kiln.fire(await glaze())"))


@pytest.mark.parametrize(
    "definition", ["def __init__(self, flush_interval={}): ...", "flush_interval: int = {}"]
)
@pytest.mark.parametrize(
    ("default", "given", "expected"),
    [
        (1000, "", "sleep(1)"),
        (6000, "", "eventually(timeout=4, hold=1)"),
        (1000, "flush_interval=None", "eventually(hold=1)"),
        (0.05, "", "eventually(hold=1)"),
        (1000, "flush_interval=9", "eventually(timeout=6, hold=1)"),
    ],
)
def test_a_timer_that_a_constructor_sets_by_default(
    project, fixed, definition, default, given, expected
):
    project.write({"kilns.py": f"class Options:\n    {definition.format(default)}\n"})
    test = SLEEPY.replace("fire()", f"fire(Options({given}))").replace("0.5", "1")
    assert expected in fixed("from kilns import Options\n" + test.replace("hot", "pots == 2"))


@pytest.mark.parametrize(("default", "expected"), [(2, "sleep(1)"), (30, "timeout=2")])
def test_a_product_that_ignores_the_tested_timer_uses_its_default(
    project, fixed, default, expected
):
    project.write({"kilns.py": f"class Options:\n    delay: float = {default}\n"})
    test = SLEEPY.replace("fire()", "fire(Options(delay=0.25))").replace("0.5", "1")
    assert expected in fixed("from kilns import Options\n" + test)


LOOPING = "async def fire(self):\n        while True:\n            await asyncio.sleep({})"


@pytest.mark.parametrize(
    ("member", "pots", "is_retried"),
    [
        ("def __init__(self, interval=0.4): ...", 2, False),
        ("def __init__(self, interval=0.1): ...", 9, False),
        ("def __init__(self, interval=0.1): ...", 2, True),
        ("def __init__(self, timeout=0.4): ...", 2, True),
        (LOOPING.format(0.4), 2, False),
        (LOOPING.format(0.01), 2, True),
    ],
)
def test_a_count_of_the_products_own_ticks(project, rewritten, member, pots, is_retried):
    project.write({"kilns.py": f"import asyncio\nclass Kiln:\n    {member}\n"})
    before = "from kilns import Kiln\noven = Kiln()\noven.start()"
    assert (rewritten(f"assert oven.pots == {pots}", before) is not None) == is_retried


def test_a_period_in_a_factory_or_a_dictionary(fixed, rewritten):
    factory = "def make_kiln():\n    return Kiln(interval=0.2)\n"
    test = SLEEPY.replace("kiln.fire()", "kiln = make_kiln()").replace("hot", "pots == 2")
    assert fixed(factory + test) == factory + test
    assert rewritten("assert kiln.pots == 2", "kiln.fire(**{'interval': 0.4})") is None


def test_a_phase_may_end_with_the_next_tick(rewritten):
    assert (
        rewritten("assert kiln.tries >= 2\nassert kiln.running", "kiln.fire(retry_delay=0.4)")
        is None
    )
