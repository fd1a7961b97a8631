"""Which sleeps become a retry, and what that is given."""

import pytest
from support import DEPENDS_ON_REACTLINT, SLEEPY

from reactlint.api import Sleep

COLLECTING = "seen = []\nkiln.watch(seen.append)\nkiln.fire()"


def loop(options, *lines):
    body = "".join(f"\n        {line}" for line in lines)
    return f"async for attempt in eventually({options}):\n    with attempt:{body}"


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("assert 'hot' in seen", "await until(lambda: 'hot' in seen)"),
        ("assert len(seen) >= 2\nkiln.stop()", "await until(lambda: len(seen) >= 2)\nkiln.stop()"),
        ("assert kiln.bell.called", "await until(lambda: kiln.bell.called)"),
        ("kiln.bell.assert_any_call(1)", loop("", "kiln.bell.assert_any_call(1)")),
        ("assert seen, 'silent'", loop("", "assert seen, 'silent'")),
        ("self.assertIn('hot', seen)", loop("", "self.assertIn('hot', seen)")),
    ],
)
def test_what_cannot_be_undone_needs_no_hold(rewritten, after, expected):
    assert rewritten(after, COLLECTING) == expected


@pytest.mark.parametrize(
    "assertion",
    [
        "assert len(seen) == 2",
        "assert seen == ['warm', 'hot']",
        "assert await kiln.count() == 2",
        "kiln.bell.assert_called_once()",
        "kiln.bell.assert_called_once_with(1)",
        "kiln.bell.assert_called_with(1)",
        "self.assertEqual(kiln.state, 'hot')",
        "self.assertTrue(kiln.hot)",
        "self.assertIn('a', kiln.pots)",
    ],
)
def test_what_may_be_true_only_in_passing_is_held(rewritten, assertion):
    assert rewritten(assertion, COLLECTING) == loop("hold=1", assertion)


@pytest.mark.parametrize(
    "rest", ["assert not kiln.cracked", "kiln.alarm.assert_not_called()", "await kiln.load('b')"]
)
def test_what_follows_keeps_its_time(rewritten, rest):
    result = rewritten(f"assert 'hot' in seen\n{rest}", COLLECTING)
    assert result == f"await until(lambda: 'hot' in seen, hold=1)\n{rest}"


@pytest.mark.parametrize(
    ("lines", "ignoring"),
    [
        (["first = seen[0]", "assert first == 'hot'"], ", ignoring=IndexError"),
        (["assert len(seen) == 1", "first = seen[0]", "assert first == 'hot'"], ""),
        (["assert kiln.readings['a'] == 3"], ", ignoring=KeyError"),
        (["assert kiln.bell.call_args.args == (1,)"], ", ignoring=AttributeError"),
        (["assert kiln.batch.size == 1"], ", ignoring=AttributeError"),
        (["(only,) = seen", "assert only == 1"], ", ignoring=ValueError"),
        (["assert log.read_text() == 'hot'"], ", ignoring=FileNotFoundError"),
    ],
)
def test_reads_move_into_the_attempt(rewritten, lines, ignoring):
    assert rewritten("\n".join(lines), COLLECTING) == loop(f"hold=1{ignoring}", *lines)


def test_a_result_that_starts_as_none(rewritten):
    result = rewritten("assert len(got) == 2", "got = None\nkiln.fire()")
    assert result == loop("hold=1, ignoring=TypeError", "assert len(got) == 2")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("kiln.fire()", "assert kiln.batch is not None"),
        ("kiln.fire()", "assert isinstance(kiln.batch, list)"),
        ("kiln.fire()", "pot = kiln.take()\nassert pot == 'a'"),
        ("kiln.fire()", "assert kiln.client.get('/pots') == 'a'"),
        ("kiln.fire()", "assert kiln.codec.decode(kiln.frame) == 'a'"),
        ("kiln.fire()", "self.assertWarns(UserWarning, kiln.vent)"),
        ("kiln.fire()", "kiln.seen = kiln.pots\nassert kiln.seen == ['a']"),
        ("kiln.fire()", "pots = pots + kiln.pots\nassert pots == ['a']"),
        ("pots = iter(kiln.pots)\nkiln.fire()", "assert list(pots) == ['a']"),
        ("kiln.fire()", "assert kiln.hot\nrow = await kiln.fetch()\nassert row == 'hot'"),
        ("kiln.fire()", "assert kiln.hot\nif kiln.loud:\n    kiln.bell.assert_called()"),
        ("assert kiln.hot\nassert not kiln.hot\nkiln.fire()", "assert kiln.hot"),
        ("kiln.fire(interval=1)", "assert kiln.beats == 2"),
        ("kiln.fire(0.25)", "assert kiln.bell.called"),
        ("start = time.monotonic()\nkiln.fire()", "assert kiln.hot"),
    ],
)
def test_what_is_reported_and_left(project, rewritten, before, after):
    assert rewritten(after, before) is None
    assert "RL201" in [code for *_, code in project.found()]


@pytest.mark.parametrize(("option", "is_rewritten"), [("size", True), ("flush_interval", False)])
def test_a_timer_of_the_set_up_could_do_the_work_instead(project, fixed, option, is_rewritten):
    fixture = f"import pytest\n@pytest.fixture\ndef kiln():\n    return Kiln({option}=5)\n"
    project.write({"conftest.py": fixture})
    assert (fixed(SLEEPY) != SLEEPY) == is_rewritten


@pytest.mark.parametrize(("body", "is_moved"), [("len(pots)", True), ("pots.pop()", False)])
def test_a_visible_function_is_judged_by_its_body(rewritten, body, is_moved):
    before = f"def is_full(pots):\n    return {body}\nkiln.fire()"
    assert (rewritten("assert is_full(kiln.pots) == 1", before) is not None) == is_moved


@pytest.mark.parametrize(
    ("sleep", "expected"),
    [
        ("time.sleep(0.5)", "until(lambda: bool(kiln.hot), hold=0.5).wait()"),
        ("time.sleep(30)", "until(lambda: bool(kiln.hot), timeout=60, hold=30).wait()"),
        (
            "time.sleep(kiln.lag)",
            "until(lambda: bool(kiln.hot), timeout=max(10, kiln.lag), hold=kiln.lag).wait()",
        ),
        ("time.sleep(kiln.lag())", None),
    ],
)
def test_the_timeout_is_never_shorter_than_the_sleep(rewritten, sleep, expected):
    assert rewritten("assert kiln.hot", sleep=sleep) == expected


@pytest.mark.parametrize(
    ("after", "has_fix"),
    [("assert not kiln.cold", True), ("assert kiln.take() is None", False), ("kiln.load()", False)],
)
def test_a_sleep_that_is_proven_needed(project, monkeypatch, after, has_fix):
    source = SLEEPY.replace("assert kiln.hot", after)
    project.write({"pyproject.toml": DEPENDS_ON_REACTLINT, "test_a.py": source})
    assert project.found() == []
    monkeypatch.setattr(Sleep, "is_proven_needed", True)
    [finding] = project.lint().findings
    assert (finding.fix is not None) == has_fix
    assert not has_fix or "hold=0.5" in finding.fix.edits[-1].text
