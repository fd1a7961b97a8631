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


def test_the_call_is_known_to_fail(loom):
    with pytest.raises(ValueError):
        loom.weave("wire")
    try:
        loom.weave("wire")
    except ValueError as problem:
        assert problem.args == ("too stiff",)
    try:
        loom.weave("straw")
    except ValueError as problem:  # expect: swallowed-exception
        assert problem.args == ("too short",)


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
    assert loom.is_ready
    assert leftovers == []
