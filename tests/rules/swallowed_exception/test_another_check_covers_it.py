import pytest


def test_each_outcome_is_judged(loom, yarn, error, rows):
    try:
        loom.weave(yarn)
    except Exception as problem:
        assert isinstance(problem, error)
        return
    assert loom.rows == rows


def test_both_outcomes_reach_the_last_check(loom, yarn, rows):
    try:
        loom.weave(yarn)
    except ValueError as problem:  # expect: swallowed-exception
        assert problem.args == ("knot",)
    assert loom.rows == rows


def test_a_lookup_only_prepares(loom):
    try:
        leftovers = loom.spools()
    except Exception:
        leftovers = ()
    for spool in leftovers:
        spool.wind()
    assert loom.is_ready


def test_a_lookup_is_judged(loom):
    try:
        leftovers = loom.spools()
    except Exception:  # expect: swallowed-exception
        leftovers = []
    assert leftovers == []


def test_the_next_use_of_the_result_raises(mill):
    try:
        loom = mill.build_loom()
    except Exception:
        pass
    try:
        shuttle = loom.load()
    except Exception:
        pass
    shuttle.throw()


def test_a_check_follows_the_result(mill):
    try:
        loom = mill.build_loom()
        assert loom.is_ready
    except Exception:  # expect: swallowed-exception
        pass
    loom.weave()


def test_a_check_is_expected_to_fail(loom):
    try:
        loom.assert_threaded()
        pytest.fail("it has no thread")
    except AssertionError:
        pass


def test_handler_whose_assertion_always_fails_is_left_alone(loom):
    try:
        loom.weave()
    except Exception as problem:
        assert problem is None


def test_a_callback_signals_its_success(loom, woven):
    def on_cloth(cloth):
        try:
            assert cloth.is_even
            woven.set()
        except Exception as problem:
            print(problem)

    loom.weave(on_cloth)
    assert woven.wait(5)


def test_a_callback_signals_too_early(loom, woven):
    def on_cloth(cloth):
        try:
            woven.set()
            assert cloth.is_even
        except Exception as problem:  # expect: swallowed-exception
            print(problem)

    loom.weave(on_cloth)
    assert woven.wait(5)


def test_assertion_that_is_expected_to_fail_may_be_caught(loom):
    try:
        assert_same(loom.weave("wool"), loom.weave("silk"))
        raise ValueError("they are the same")
    except AssertionError:
        pass


def test_the_handler_only_chooses_what_to_expect(loom, expected):
    try:
        loom.dye("indigo")
    except ValueError:
        expected = pytest.raises(ValueError)
    with expected:
        loom.weave("blue")


def test_a_warning_is_required_either_way(loom):
    with pytest.warns(UserWarning):
        try:
            loom.weave("wire")
        except ValueError as problem:
            assert "too stiff" in str(problem)


@pytest.fixture
def mill(address):
    try:
        address.knock()
    except OSError as problem:
        assert_may_be_missing(problem)
