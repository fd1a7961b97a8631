"""Which sleeps become a retry, and which options the retry gets."""

import pytest
from support import DEPENDS_ON_REACTLINT, SLEEPY

from reactlint.api import Sleep

COLLECTING = "seen = []\nkiln.watch(seen.append)\nkiln.fire()"
COUNTING = "rings = 0\ndef ring():\n    nonlocal rings\n    rings += 1\nkiln.fire(ring)"


def loop(options, *lines):
    body = "".join(f"\n        {line}" for line in lines)
    return f"async for attempt in eventually({options}):\n    with attempt:{body}"


def test_the_title_of_the_fix_names_its_trade_off(project):
    project.write({"pyproject.toml": DEPENDS_ON_REACTLINT, "test_a.py": SLEEPY})
    [finding] = project.lint().findings
    assert finding.fix.title.endswith("accepts a later event and stops watching sooner")
    assert not finding.fix.safe


@pytest.mark.parametrize(
    ("assertion", "expected"),
    [
        ("assert 'hot' in seen", "await until(lambda: 'hot' in seen)"),
        ("assert len(seen) >= 2", "await until(lambda: len(seen) >= 2)"),
        ("assert kiln.bell.called", "await until(lambda: kiln.bell.called)"),
        ("assert kiln.hot", "await until(lambda: bool(kiln.hot))"),
        ("assert firing.done()", "await until(firing.done)"),
    ],
)
def test_a_lone_condition_becomes_until(rewritten, assertion, expected):
    assert rewritten(assertion, COLLECTING) == expected


@pytest.mark.parametrize(
    "assertion",
    [
        "assert kiln.state == 'baking'",
        "assert kiln.status == 200",
        "assert seen, 'silent'",
        "kiln.bell.assert_any_call(1)",
        "kiln.bell.assert_called_with(1)",
        "self.assertIn('hot', seen)",
    ],
)
def test_a_state_or_a_presence_gets_no_hold(rewritten, assertion):
    assert rewritten(assertion, COLLECTING) == loop("", assertion)


@pytest.mark.parametrize(
    ("before", "assertion"),
    [
        (COLLECTING, "assert len(seen) == 2"),
        (COLLECTING, "assert seen == ['warm', 'hot']"),
        (COLLECTING, "self.assertEqual(sorted(seen), expected)"),
        (COLLECTING, "assert await kiln.count() == 2"),
        (COLLECTING, "assert kiln.bell.call_count == 2"),
        (COLLECTING, "kiln.bell.assert_called_once()"),
        (COLLECTING, "kiln.bell.assert_awaited_once_with(1)"),
        (COUNTING, "assert rings == 2"),
    ],
)
def test_an_exact_count_or_a_whole_collection_is_held(rewritten, before, assertion):
    assert rewritten(assertion, before) == loop("hold=0.1", assertion)


@pytest.mark.parametrize(
    ("seconds", "options"), [(0.1, "hold=0.05"), (5, "hold=0.1"), (30, "timeout=60, hold=0.1")]
)
def test_the_hold_is_shorter_than_the_sleep_and_the_timeout_longer(rewritten, seconds, options):
    result = rewritten("assert kiln.pots == 2", sleep=f"await asyncio.sleep({seconds})")
    assert result == loop(options, "assert kiln.pots == 2")


@pytest.mark.parametrize(
    "rest",
    [
        "assert not kiln.cracked",
        "kiln.alarm.assert_not_called()",
        "await kiln.load('b')\nassert kiln.full",
        "await kiln.stop()\nassert kiln.stopped",
    ],
)
def test_statements_that_do_not_need_the_wait_stay_outside_the_retry(rewritten, rest):
    result = rewritten(f"assert 'hot' in seen\n{rest}", COLLECTING)
    assert result == f"await until(lambda: 'hot' in seen)\n{rest}"


@pytest.mark.parametrize(
    ("lines", "options"),
    [
        (["first = seen[0]", "assert first == 'hot'"], "ignoring=IndexError"),
        (["assert len(seen) == 1", "first = seen[0]", "assert first == 'hot'"], "hold=0.1"),
        (["assert kiln.readings['a'] == 3"], "ignoring=KeyError"),
        (["assert kiln.bell.call_args.args[0] == 1"], "ignoring=(AttributeError, LookupError)"),
        (["assert kiln.batch.size == 1"], "ignoring=AttributeError"),
        (["(only,) = seen", "assert only == 1"], "ignoring=ValueError"),
        (["text = log.getvalue()", "assert 'hot' in text"], ""),
        (["assert log.read_text() == 'hot'"], "ignoring=FileNotFoundError"),
    ],
)
def test_an_error_that_a_read_raises_too_early_is_ignored(rewritten, lines, options):
    assert rewritten("\n".join(lines), COLLECTING) == loop(options, *lines)


def test_a_result_that_starts_as_none_makes_the_retry_ignore_type_error(rewritten):
    result = rewritten("assert len(kiln.batch) == 2", "kiln.batch = None\nkiln.fire()")
    assert result == loop("hold=0.1, ignoring=TypeError", "assert len(kiln.batch) == 2")


def test_what_a_visible_function_may_raise_is_ignored(rewritten):
    before = "def heat(pots):\n    return pots['a']\nkiln.fire()"
    assert "ignoring=KeyError" in rewritten("assert heat(kiln.pots) == 1", before)


NOT_RETRIED = {
    "only a type": ("kiln.fire()", "assert kiln.batch is not None"),
    "an unknown call": ("kiln.fire()", "pot = kiln.take()\nassert pot == 'a'"),
    "an unknown getter": ("kiln.fire()", "assert kiln.get_message() == 'hot'"),
    "a call in a lambda": ("kiln.fire()", "assert any(map(lambda pot: pot.take(), kiln.pots))"),
    "an assertion that runs code": ("kiln.fire()", "self.assertWarns(UserWarning, kiln.vent)"),
    "an iterator": ("pots = iter(kiln.pots)\nkiln.fire()", "assert list(pots) == ['a']"),
    "a generator": ("pots = (p for p in kiln.pots)\nkiln.fire()", "assert 'a' in pots"),
    "an open file": ("log = open(path)\nkiln.fire()", "assert list(log) == ['up']"),
    "a cursor": ("rows = db.execute(query)\nkiln.fire()", "assert [r for r in rows] == [1]"),
    "a pipe": ("kiln.fire()", "self.assertIn('up', kiln.stdout)"),
    "a write": ("kiln.fire()", "kiln.seen = kiln.pots\nassert kiln.seen == ['a']"),
    "its own result": ("kiln.fire()", "pots = pots + kiln.pots\nassert pots == ['a']"),
    "what a callback reads": (
        "wet = True\ndef is_wet():\n    return wet\nkiln.fire(is_wet)",
        "wet = kiln.wet\nassert kiln.hot",
    ),
    "a block": ("kiln.fire()", "with kiln.lock:\n    assert kiln.hot"),
    "a later check": ("kiln.fire()", "assert kiln.hot\nrow = await kiln.fetch()\nassert row == 1"),
    "a later branch": ("kiln.fire()", "assert kiln.hot\nif loud:\n    kiln.bell.assert_called()"),
    "what comes and goes": ("kiln.load('a')", "assert 'a' not in kiln.waiting"),
    "an interval": ("kiln.fire(interval=60)", "assert kiln.hot"),
    "a timer in a dictionary": ("kiln.fire({'flush_delay': 6})", "assert kiln.hot"),
    "a timeout of the product": ("kiln.fire(timeout=6)", "assert kiln.hot"),
    "a callback's timer": ("loop.call_later(0.25, kiln.fire)", "assert kiln.hot"),
    "an assertion about a timer": ("kiln.fire()", "assert kiln.timeout_count == 1"),
    "a stopwatch": ("began = time.monotonic()\nkiln.fire()", "assert kiln.hot"),
    "a slow fake": (
        "async def glaze():\n    await asyncio.sleep(6)\nkiln.fire(glaze)",
        "assert kiln.hot",
    ),
}


@pytest.mark.parametrize(("before", "after"), NOT_RETRIED.values(), ids=NOT_RETRIED)
def test_a_sleep_outside_the_plain_shape_is_reported_but_not_retried(
    project, rewritten, before, after
):
    assert rewritten(after, before) is None
    assert "RL201" in [code for *_, code in project.found()]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("kiln.fire()", "assert True, 'still alive'"),
        ("size = 2\nkiln.fire()", "assert size > 1"),
        ("result = await kiln.fire()", "assert result == 'lit'"),
    ],
)
def test_what_cannot_change_is_never_retried(rewritten, before, after):
    assert rewritten(after, before) is None


@pytest.mark.parametrize(
    "before", ["kiln.ready.wait(timeout=3)\nkiln.fire()", "interval = kiln.fire()"]
)
def test_a_waits_deadline_and_a_local_name_do_not_count_as_timers(rewritten, before):
    assert rewritten("assert kiln.hot", before) is not None


@pytest.mark.parametrize(("option", "is_retried"), [("size", True), ("flush_interval", False)])
def test_a_timer_in_a_fixture_prevents_the_retry(project, fixed, option, is_retried):
    fixture = f"import pytest\n@pytest.fixture\ndef kiln():\n    return Kiln({option}=5)\n"
    project.write({"conftest.py": fixture})
    assert (fixed(SLEEPY) != SLEEPY) == is_retried


def test_a_sleep_in_a_helper_is_not_retried(fixed):
    source = SLEEPY.replace("test_kiln", "heat") + "\n\ndef test_a(kiln):\n    heat(kiln)\n"
    assert fixed(source) == source


@pytest.mark.parametrize(
    "sleep", ["time.sleep(kiln.lag)", "asyncio.run(asyncio.sleep(1))", "time.sleep(1e999)"]
)
def test_an_unknown_length_or_a_new_loop_is_not_retried(rewritten, sleep):
    assert rewritten("assert kiln.hot", sleep=sleep) is None


@pytest.mark.parametrize(("member", "is_retried"), [("name: str", True), ("__init__ = f", False)])
def test_plain_data_may_be_built_again(rewritten, member, is_retried):
    before = f"class Pot:\n    {member}\nkiln.fire()"
    assert (rewritten("assert kiln.pots == [Pot()]", before) is not None) == is_retried


@pytest.mark.parametrize(("body", "is_retried"), [("len(pots)", True), ("pots.pop()", False)])
def test_a_visible_function_is_judged_by_its_body(rewritten, body, is_retried):
    before = f"def is_full(pots):\n    return {body}\nkiln.fire()"
    assert (rewritten("assert is_full(kiln.pots) == 1", before) is not None) == is_retried


@pytest.mark.parametrize(
    ("sleep", "wait", "entry"),
    [
        ("loop.run_until_complete(asyncio.sleep(1))", "loop.run_until_complete({})", "{}"),
        ("yield asyncio.sleep(1)", "yield {}", "({})"),
    ],
)
def test_a_sleep_on_a_hand_driven_loop_is_retried_in_turns(rewritten, sleep, wait, entry):
    result = rewritten("assert kiln.bell.called", sleep=sleep)
    assert result == wait.format("until(lambda: kiln.bell.called)")
    assert rewritten("assert kiln.pots == 2", sleep=sleep) == (
        "for turn in eventually(hold=0.1).turns():\n"
        f"    with {entry.format(wait.format('turn'))}:\n        assert kiln.pots == 2"
    )


@pytest.mark.parametrize(
    ("after", "has_fix"),
    [
        ("assert not kiln.cold", True),
        ("assert True", False),
        ("assert kiln.take() is None", False),
        ("assert kiln.errors == []\n    kiln.load()", False),
    ],
)
def test_a_sleep_that_is_proven_needed(project, monkeypatch, after, has_fix):
    source = SLEEPY.replace("assert kiln.hot", after)
    project.write({"pyproject.toml": DEPENDS_ON_REACTLINT, "test_a.py": source})
    assert not any(finding.fix for finding in project.lint().findings)
    monkeypatch.setattr(Sleep, "is_proven_needed", True)
    [finding] = project.lint().findings
    assert (finding.fix is not None) == has_fix
