import os


def turn_up_the_log(log):
    try:
        assert os.environ["LOUD"] == "yes"
    except (AssertionError, KeyError):
        return
    log.setLevel("DEBUG")


def test_helper_may_use_an_assert_in_place_of_an_if(log):
    turn_up_the_log(log)
    assert log.lines


def check_the_log(log):
    try:
        assert log.lines
    except AssertionError:  # expect: swallowed-exception
        return


def test_a_flag_picks_the_branch(loom):
    is_wide = False
    try:
        assert loom.width == 90
        is_wide = True
    except AssertionError:
        print("a narrow loom")
    if is_wide:
        assert loom.shuttles == 2


def test_a_result_is_no_flag(loom):
    try:
        width = loom.measure()
        assert width == 90
    except AssertionError:  # expect: swallowed-exception
        print("a narrow loom")
    if width:
        assert loom.shuttles == 2
