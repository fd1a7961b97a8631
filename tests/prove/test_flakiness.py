from proving import NEEDED, SPARE, UNJUDGED, prove, verdicts, write


def test_flaky_and_order_dependent_tests_get_no_verdict(project):
    source = """
        def test_fails_every_other_time():
            time.sleep(0.01)  # alternating
            assert turn("a") % 2

        def test_passes_only_once():
            time.sleep(0.01)  # worn out
            assert turn("b") == 1

        mess = []

        def test_leaves_a_mess_when_it_fails():
            kiln = Kiln()
            mess.append(1)
            time.sleep(0.01)  # culprit
            assert kiln.hot
            mess.clear()

        def test_suffers_from_it():
            time.sleep(0.01)  # victim
            assert not mess

        def test_leaves_a_mess_too():
            test_leaves_a_mess_when_it_fails()
    """
    write(project, {"test_flaky.py": source})
    assert verdicts(prove(project)[1]) == {
        "alternating": UNJUDGED, "worn out": UNJUDGED, "victim": UNJUDGED, "culprit": NEEDED,
    }  # fmt: skip


NARROW_RACE = """
    def test_two_firings():
        first = Kiln()
        time.sleep(0.01)  # narrow
        is_hot = first.hot or turn("luck") > 2
        second = Kiln()
        time.sleep(0.01)  # wide
        is_hot &= second.hot
        time.sleep(0.01)  # idle
        assert is_hot
"""


def test_a_narrow_race_costs_only_its_own_sleep_a_verdict(project):
    write(project, {"test_a.py": NARROW_RACE})
    _, sleeps = prove(project)
    assert verdicts(sleeps) == {"narrow": UNJUDGED, "wide": NEEDED, "idle": SPARE}
    assert sleeps["narrow"]["detail"].startswith("with the sleep removed, it fails only at times")


def test_sleeps_that_are_needed_between_them_say_so_beside_one_that_is_needed_alone(project):
    source = """
        def test_two_firings():
            first = Kiln()
            time.sleep(0.01)  # either
            time.sleep(0.01)  # or
            is_hot, second = first.hot, Kiln()
            time.sleep(0.01)  # needed
            assert is_hot and second.hot
    """
    write(project, {"test_a.py": source})
    _, sleeps = prove(project)
    assert verdicts(sleeps) == {"either": SPARE, "or": SPARE, "needed": NEEDED}
    assert "fails if its other sleeps are removed too" in sleeps["or"]["note"]


def test_after_two_answers_a_test_must_pass_more_often(project):
    # Without further passes, the tenth start would be the last.
    source = NARROW_RACE + "        assert START < 12\n    START = turn('starts')\n"
    write(project, {"test_a.py": source})
    _, sleeps = prove(project)
    assert set(verdicts(sleeps).values()) == {UNJUDGED}
    assert sleeps["wide"]["detail"].startswith("it also fails as it is")


def test_a_test_that_cannot_run_twice_in_a_process_is_still_judged(project):
    source = """
        import tempfile

        FOLDER, fired = tempfile.mkdtemp(dir="."), []

        def test_passes_by_what_it_left():
            os.listdir(FOLDER)
            kiln = Kiln()
            time.sleep(0.01)  # leaves
            fired.append(kiln.hot)
            assert any(fired)

        def test_uses_up_the_folder():
            os.rmdir(FOLDER)
            kiln = Kiln()
            time.sleep(0.01)  # uses up
            assert kiln.hot
    """
    write(project, {"test_a.py": source})
    assert verdicts(prove(project)[1]) == {"leaves": NEEDED, "uses up": NEEDED}
