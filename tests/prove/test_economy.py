import random

from proving import NEEDED, RACES, SPARE, prove, verdicts, write

from reactlint.prove.sleeps.experiments import share_runs
from reactlint.prove.trials import Outcome, Trial


def test_one_process_confirms_every_failure_with_fresh_instances_and_fixtures(project):
    source = """
        import asyncio

        turn("starts")

        class Isolated(unittest.IsolatedAsyncioTestCase):
            async def test_heats(self):
                self.assertFalse(hasattr(self, "kiln"))
                self.kiln = Kiln()
                time.sleep(0.01)  # unittest
                self.assertTrue(self.kiln.hot)

        class TestKiln:
            @pytest.fixture(autouse=True)
            def light(self):
                assert not hasattr(self, "kiln")
                self.kiln = Kiln()

            @pytest.mark.asyncio
            async def test_does_not_crack(self, tmp_path):
                (tmp_path / "pot").mkdir()
                time.sleep(0.01)  # asyncio
                assert not self.kiln.cracked
    """
    write(project, {"test_a.py": source})
    _, sleeps = prove(project, "--", "-p", "pytest_asyncio.plugin")
    assert verdicts(sleeps) == {"unittest": NEEDED, "asyncio": RACES}
    assert len(project.read("starts")) == 4


def test_a_test_that_spoils_the_process_costs_the_others_only_one_more_start(project):
    spoils = """
        turn("starts")
        spoiled = []

        def test_spoils():
            assert not spoiled
            kiln = Kiln()
            time.sleep(0.01)  # spoils
            if not kiln.hot and turn("cuts") > 1:
                spoiled.append(1)
            os.stat("." if kiln.hot else "cold")
    """
    bystander = """
        def test_{0}():
            assert not spoiled
            kiln = Kiln()
            time.sleep(0.01)  # {0}
            os.stat("." if kiln.hot else "cold")
    """
    write(project, {"test_a.py": spoils + "".join(map(bystander.format, "abc"))})
    assert verdicts(prove(project)[1]) == dict.fromkeys(["spoils", *"abc"], NEEDED)
    # As it is, late, cut, two shared confirmations, and seven runs of the test that spoils.
    assert len(project.read("starts")) == 12


def test_a_project_without_bytecode_is_compiled_only_once(project):
    source = """
        import glaze

        def test_heats():
            time.sleep(0.01)  # spare
    """
    note_compiling = """
        def note(event, arguments):
            if event == "compile" and isinstance(arguments[0], bytes):
                name = os.path.basename(str(arguments[1]))
                if name in ("glaze.py", "rules.py"):
                    turn(name + ".compiled")

        sys.addaudithook(note)
        pytest.register_assert_rewrite("rules")
        import rules
    """
    files = {"conftest.py": note_compiling, "glaze.py": "", "rules.py": "", "test_a.py": source}
    write(project, files)
    assert verdicts(prove(project)[1]) == {"spare": SPARE}
    assert (project.read("glaze.py.compiled"), project.read("rules.py.compiled")) == (".", ".")
    assert not list(project.root.rglob("*.pyc"))


def test_a_deadlocked_event_loop_costs_no_time_limit_and_no_process(project):
    source = """
        import asyncio, contextlib, threading

        turn("starts")

        @pytest.fixture
        def torn_down():
            turn("up")
            yield
            turn("down")

        async def test_deadlock(torn_down):
            kiln = Kiln()
            time.sleep(0.01)  # deadlock
            with contextlib.suppress(asyncio.CancelledError):
                await (asyncio.sleep(0) if kiln.hot else asyncio.Event().wait())

        async def test_woken_by_a_thread():
            kiln, woken, loop = Kiln(), asyncio.Event(), asyncio.get_running_loop()
            time.sleep(0.01)  # thread
            threading.Timer(0 if kiln.hot else 0.3, loop.call_soon_threadsafe, [woken.set]).start()
            await woken.wait()
    """
    write(project, {"test_a.py": source})
    _, sleeps = prove(
        project, "--", "-p", "asyncio", "-p", "looptime_plugin", "--asyncio-mode=auto"
    )
    assert verdicts(sleeps) == {"deadlock": NEEDED, "thread": SPARE}
    assert sleeps["deadlock"]["detail"] == "it hung, with every task waiting and no timer left"
    assert project.read("up") == project.read("down")
    # As it is, late, cut, the confirmation, and the cures.
    assert len(project.read("starts")) <= 5


def test_sleeps_that_a_failure_did_not_get_to_stay_together(project):
    source = """
        def test_heats():
            kiln = Kiln()
            time.sleep(0.01)  # first
            os.stat("." if kiln.hot else "cold")
            time.sleep(0.01)  # second
            time.sleep(0.01)  # third

        turn("starts")
    """
    write(project, {"test_a.py": source})
    assert verdicts(prove(project)[1]) == {"first": NEEDED, "second": SPARE, "third": SPARE}
    # As it is, late, cut, the last two cut, the confirmation, and the cures.
    assert len(project.read("starts")) == 6


def test_the_sleeps_of_one_test_are_told_apart_in_one_process(project):
    source = """
        def test_heats():
            kiln = Kiln()
            time.sleep(0.01)  # first
            time.sleep(0.01)  # second
            time.sleep(0.01)  # third
            time.sleep(0.01)  # fourth
            os.stat("." if kiln.age > 0.035 else "cold")

        turn("starts")
    """
    write(project, {"test_a.py": source})
    assert set(verdicts(prove(project)[1]).values()) == {NEEDED}
    # As it is, late, cut, cut one by one, and the confirmation.
    assert len(project.read("starts")) == 5


def test_a_sleep_that_has_failed_enough_tests_is_not_cut_for_the_rest(project):
    source = """
        @pytest.mark.parametrize("n", range(10))
        def test_heats(n):
            kiln = Kiln()
            time.sleep(0.01)  # needed
            if not kiln.hot:
                turn(f"cut-{n}")
            assert kiln.hot
    """
    write(project, {"test_a.py": source})
    assert verdicts(prove(project)[1]) == {"needed": NEEDED}
    assert not list(project.root.glob("cut-[3-9]"))


def test_a_long_time_out_is_waited_out_only_once(project):
    source = """
        import threading

        def test_heats():
            kiln = Kiln()
            time.sleep(0.01)  # needed
            if not kiln.hot and turn("cuts") > 1:
                threading.Event().wait(100)
                turn("waited")
            assert kiln.hot, "still cold"
    """
    write(project, {"test_a.py": source})
    _, sleeps = prove(project, "--timeout=200")
    assert verdicts(sleeps) == {"needed": NEEDED}
    assert "still cold" in sleeps["needed"]["detail"]
    assert not (project.root / "waited").exists()


def test_shared_runs_hold_every_trial_once_and_never_mix_a_fixtures_modes():
    for seed in range(200):
        pick = random.Random(seed)
        baseline = {
            test: Outcome(shared_sleeps=set(pick.sample(range(3), pick.randint(0, 2))))
            for test in "abcdef"
        }
        trials = {
            Trial(
                pick.choice("abcdef"),
                pick.choice(["removed", "late"]),
                frozenset([pick.randrange(6)]),
            )
            for _ in range(12)
        }
        runs = share_runs(trials, baseline)
        assert sorted(map(repr, trials)) == sorted(repr(trial) for run in runs for trial in run)
        for run in runs:
            assert len({trial.test for trial in run}) == len(run)
            for sleep in range(3):
                users = [trial for trial in run if sleep in baseline[trial.test].shared_sleeps]
                assert len({sleep in trial.sites and trial.mode for trial in users}) <= 1


def test_sleeps_of_different_tests_share_one_run():
    baseline = {f"test_{n}": Outcome() for n in range(50)}
    trials = [Trial(test, "removed", frozenset([n])) for n, test in enumerate(baseline)]
    assert len(share_runs(trials, baseline)) == 1
