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
        ("kiln.fire()", "assert kiln.hot\nif kiln.ring():\n    kiln.bell.assert_called()"),
        ("kiln.fire()", "if kiln.loud:\n    kiln.bell.assert_called()"),
        (COLLECTING, "for pot in seen:\n    assert pot.hot"),
        ("kiln.fire()", "async for pot in kiln.pots:\n    assert pot.hot\nassert kiln.hot"),
        ("hot = False\nkiln.fire()", "if kiln.heat == 1:\n    hot = True\nassert hot == kiln.hot"),
        ("kiln.fire()", "for pot in kiln.pots:\n    assert pot.hot\nassert pot.name == 'a'"),
        (
            "wet = True\ndef is_wet():\n    return wet\nkiln.fire(is_wet)",
            "wet = False\nassert kiln.hot",
        ),
        ("kiln.fire()", "with kiln.door:\n    assert kiln.hot"),
        ("kiln.fire()", "with open(log, 'w+') as file:\n    assert file.read() == 'hot'"),
        ("file = open(log)\nkiln.fire()", "assert file.read() == 'hot'"),
        ("kiln.fire()", "assert kiln.get_message() == 'hot'"),
        ("kiln.fire()", "assert kiln.query('DELETE FROM pots') == 1"),
        ("order = f'DELETE FROM {pots}'\nkiln.fire()", "assert kiln.query(order) == 1"),
        ("kiln.fire()", "assert kiln.closed(True) == 1"),
        ("kiln.fire()", "assert kiln.reset_status() == 'hot'"),
        ("kiln.fire()", "assert kiln.get_and_reset_stats() == 'hot'"),
        ("kiln.probe.side_effect = [1, 2]\nkiln.fire()", "assert kiln.get_status() == 2"),
        ("seen = watch(oven)\nkiln.fire()", "assert kiln.hot\nkiln.vent()\nassert seen == [1]"),
        ("assert kiln.hot\nassert not kiln.hot\nkiln.fire()", "assert kiln.hot"),
    ],
)
def test_what_is_reported_and_left(project, rewritten, before, after):
    assert rewritten(after, before) is None
    assert "RL201" in [code for *_, code in project.found()]


@pytest.mark.parametrize(
    ("lines", "ignoring"),
    [
        (["assert await kiln.getStats() == 1"], ""),
        (["assert kiln.get_pot_status('a') == 'hot'"], ", ignoring=Exception"),
        (["assert await kiln.zcard('pots') == 2"], ""),
        (["assert await kiln.search(hot=True) == 2"], ""),
        (["assert kiln.active() == 2"], ""),
        (["heat = kiln.heat", "assert heat == 9", "heat = oven.heat", "assert heat == 8"], ""),
        (["with kiln.lock:", "    assert kiln.hot"], ""),
        (["for at in range(2):", "    assert seen[at] == 'hot'"], ", ignoring=IndexError"),
        (["for pot in both[1:]:", "    assert pot.hot"], ""),
        (["if wet:", "    assert kiln.steam == 1", "else:", "    assert kiln.hot"], ""),
        (["assert len(seen) == 2", "for pot in seen:", "    assert pot == 'hot'"], ""),
        (["assert kiln.hot", "if kiln.loud:", "    kiln.bell.assert_called()"], ""),
        (
            ["with open(log) as file:", "    text = file.read()", "assert text == 'hot'"],
            ", ignoring=FileNotFoundError",
        ),
    ],
)
def test_states_and_blocks_are_retried(rewritten, lines, ignoring):
    result = rewritten("\n".join(lines), f"both = [kiln, oven]\n{COLLECTING}")
    assert result == loop(f"hold=1{ignoring}", *lines)


def test_garbage_is_collected_in_each_attempt(rewritten):
    lines = ["gc.collect()", "assert len(kiln.pots) == 1"]
    assert rewritten("\n".join(lines), "import gc\nkiln.fire()") == loop("hold=1", *lines)


def test_a_file_that_was_opened_before_the_sleep_is_read_once(rewritten):
    sleep = "await kiln.fire()\nwith open(log) as file:\n    await asyncio.sleep(1)"
    assert rewritten("    assert file.read() == 'hot'", sleep=sleep) is None


def test_a_later_loop_may_use_the_same_variable(rewritten):
    lines, rest = (
        ["for n in range(2):", "    assert kiln.heat > n"],
        "for n in pots:\n    log(n)",
    )
    assert rewritten("\n".join([*lines, rest])) == f"{loop('hold=1', *lines)}\n{rest}"


@pytest.mark.parametrize("watch", ["watch(kiln)", "start(kiln.watch())"])
def test_a_later_step_explains_what_watches_its_object(rewritten, watch):
    after = "assert kiln.hot\nkiln.vent()\nassert seen == [1]"
    assert "until" in rewritten(after, f"seen = {watch}\nkiln.fire()")


def test_what_follows_a_loop_speaks_of_all_its_rounds(rewritten):
    sleep = "await kiln.open()\nfor n in (1, 2):\n    kiln.fire()\n    await asyncio.sleep(1)"
    assert "eventually" in rewritten("    assert kiln.pots == n\nassert kiln.full", sleep=sleep)


@pytest.mark.parametrize(("member", "is_moved"), [("name: str", True), ("__init__ = fire", False)])
def test_plain_data_may_be_built_again(rewritten, member, is_moved):
    before = f"class Pot:\n    {member}\nkiln.fire()"
    assert (rewritten("assert kiln.pots == [Pot()]", before) is not None) == is_moved


def test_what_a_visible_function_may_raise_is_retried(rewritten):
    before = "def heat(pots):\n    return pots['a']\nkiln.fire()"
    assert "ignoring=KeyError" in rewritten("assert heat(kiln.pots) == 1", before)


@pytest.mark.parametrize(
    ("sleep", "wait", "entry"),
    [
        ("loop.run_until_complete(asyncio.sleep(1))", "loop.run_until_complete({})", "{}"),
        ("yield asyncio.sleep(1)", "yield {}", "({})"),
    ],
)
def test_a_loop_that_is_driven_by_hand(rewritten, sleep, wait, entry):
    result = rewritten("assert kiln.bell.called", sleep=sleep)
    assert result == wait.format("until(lambda: kiln.bell.called)")
    assert rewritten("assert kiln.pots == 2", sleep=sleep) == (
        "for turn in eventually(hold=1).turns():\n"
        f"    with {entry.format(wait.format('turn'))}:\n        assert kiln.pots == 2"
    )


def test_a_new_loop_is_not_driven(rewritten):
    assert rewritten("assert kiln.hot", sleep="asyncio.run(asyncio.sleep(1))") is None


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


FIRING = "firing = asyncio.create_task(kiln.fire())"


def test_the_cancelling_of_a_task_moves_behind_the_retry(rewritten):
    after = "# Or it would run on.\nfiring.cancel()\nassert kiln.pots == 2\nassert not kiln.cracked"
    assert rewritten(after, FIRING) == (
        loop("hold=1", "assert kiln.pots == 2")
        + "\n# Or it would run on.\nfiring.cancel()\nassert not kiln.cracked"
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (FIRING, "assert await kiln.get_status() == 'cold'"),
        (FIRING, "assert firing.cancelling() == 1"),
        (FIRING, "await asyncio.wait([firing])\nassert kiln.pots == 2"),
        ("firing = kiln.fire()", "assert kiln.pots == 2"),
    ],
)
def test_a_cancelling_that_the_assertions_may_see(rewritten, before, after):
    assert rewritten(f"firing.cancel()\n{after}", before) is None


@pytest.mark.parametrize(
    ("later", "is_retried"),
    [
        ("reply = client.simulate_put()\nassert reply.status == 500", True),
        ("reply = client.simulate_get()\nassert reply.status == 200", False),
        ("kiln.empty_out()\nassert pot.take_heat() == 20", True),
        ("shed.empty_out()\nassert pot.take_heat() == 20", False),
    ],
)
def test_a_later_act_explains_a_later_assertion(rewritten, later, is_retried):
    assert (rewritten(f"assert pot in kiln.pots\n{later}") is not None) == is_retried


@pytest.mark.parametrize("comment", ["# assert kiln.hot", "\n    # The last one."])
def test_a_cancelling_does_not_part_a_comment_from_its_code(rewritten, comment):
    after = f"firing.cancel()\nfor n in [1]:\n    assert n in kiln.pots\n{comment}"
    assert rewritten(after, FIRING) is None


def test_a_cancelling_stays_where_cleanup_could_wait_for_ever(fixed):
    source = (
        f"import asyncio\nasync def test_a(kiln):\n    {FIRING}\n    try:\n"
        "        await asyncio.sleep(1)\n        firing.cancel()\n        assert kiln.pots == 2\n"
        "    finally:\n        await asyncio.wait([firing])\n"
    )
    assert fixed(source) == source


@pytest.mark.parametrize(
    ("step", "is_retried"),
    [
        ("log(self)", True),
        ("self.pots = 0", False),
        ("self.seen.clear()", False),
        ("self.refresh()", False),
    ],
)
def test_a_getter_that_is_seen_to_act(project, rewritten, step, is_retried):
    getter = f"def get_stats(self):\n        pots = self.pots\n        {step}\n        return pots"
    project.write({"kilns.py": f"class Kiln:\n    {getter}\n"})
    before = "from kilns import Kiln\noven = Kiln()\noven.fire()"
    assert (rewritten("assert oven.get_stats() == 2", before) is not None) == is_retried
