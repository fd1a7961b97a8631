from unittest.mock import patch

import pytest


class Reply:
    @property
    def text(self):
        raise ValueError("not read yet")

    @property
    def is_read(self):
        return False

    def close(self):
        raise ValueError("closed twice")


def test_a_method_that_is_only_named_raises_nothing(safe):
    reply = Reply()
    with pytest.raises(OSError):
        safe.fill(reply)
        assert safe.on_close == reply.close  # expect: misplaced-raises


def test_a_plain_property_raises_nothing(safe):
    reply = Reply()
    with pytest.raises(OSError):
        safe.fill(reply)
        assert not reply.is_read  # expect: misplaced-raises


def test_after_an_inner_with(safe):
    with pytest.raises(OSError):
        with safe.lock:
            safe.open()
        assert safe.is_shut  # expect: misplaced-raises


def test_inside_a_with_whose_exit_may_raise(safe):
    with pytest.raises(OSError):
        with safe.transaction():
            safe.open()
            assert safe.is_open
    with pytest.raises(OSError), safe.transaction():
        safe.open()
        assert safe.is_open


def test_assertion_in_a_patch_block_inside_raises_never_runs(safe):
    with pytest.raises(OSError):
        with patch("os.remove") as remove:
            safe.open()
            remove.assert_called_once()  # expect: misplaced-raises


def test_in_an_earlier_round_of_a_loop(safe):
    with pytest.raises(OSError):
        for code in range(3):
            safe.open(code)
            assert safe.is_shut


def test_assertion_in_finally_still_runs(safe):
    with pytest.raises(OSError):
        try:
            safe.open()
        finally:
            assert safe.is_shut


def test_a_lookup_may_be_what_raises(safe):
    with pytest.raises(KeyError):
        contents = safe.open()
        assert contents["gold"] == 1
    with pytest.raises(AttributeError):
        contents = safe.open()
        assert contents.gold == 1
    with pytest.raises(TypeError):
        contents = safe.open()
        assert contents > 1


def test_a_property_may_be_what_raises(safe):
    with pytest.raises(ValueError):
        reply = Reply()
        assert reply.text == "open"
    with pytest.raises(ValueError):
        reply = safe.ask()
        assert reply.text


def test_the_assertion_only_unpacks_the_error(safe):
    with pytest.raises(AssertionError) as caught:
        safe.check()
        assert "shut" in str(caught.value)  # expect: misplaced-raises


def test_a_tripwire_is_meant_not_to_run(safe):
    with pytest.raises(OSError):
        safe.open()
        pytest.fail("it opened")


def test_the_result_may_be_lazy(safe):
    with pytest.raises(OSError):
        coins = safe.query()
        assert len(coins) == 1
    with pytest.raises(ValueError):
        form = safe.form()
        assert form.is_valid()
    with pytest.raises(ValueError):
        euros, pounds = safe.count()
        assert euros == pounds


def test_the_products_own_assertion_may_raise(safe):
    with pytest.raises(PermissionError):
        safe.shut()
        safe.assert_unlocked()
