"""The fix that moves an assertion out of its `raises` block."""

import textwrap

import pytest


@pytest.fixture
def moved(project):
    """Return a function that gives a test's body after the fix, or None if there is no fix."""

    def move(body):
        opening = "import pytest\n\n\ndef test_a(safe):\n"
        source = opening + textwrap.indent(textwrap.dedent(body).lstrip("\n"), "    ")
        project.write({"test_a.py": source})
        assert project.lint(fix=True, select=("RL504",)).fixed == 0
        assert len(project.lint(select=("RL504",)).findings) == 1
        assert project.lint(fix=True, unsafe_fixes=True, select=("RL504",)).errors == []
        result = project.read("test_a.py")
        return None if result == source else "\n" + textwrap.dedent(result.removeprefix(opening))

    return move


def test_comments_and_layout_move_with_the_assertions(moved):
    before = """
        with pytest.raises(OSError) as caught:
            safe.open(
                "0000",
            )  # The wrong code.

            # It says why.
            message = str(caught.value)
            assert message in (
                "wrong code",  # Old firmware.
                "refused",
            )
            assert safe.is_shut  # Still.
        safe.reset()
    """
    after = """
        with pytest.raises(OSError) as caught:
            safe.open(
                "0000",
            )  # The wrong code.

        # It says why.
        message = str(caught.value)
        assert message in (
            "wrong code",  # Old firmware.
            "refused",
        )
        assert safe.is_shut  # Still.
        safe.reset()
    """
    assert moved(before) == textwrap.dedent(after)


def test_an_assertion_after_an_inner_with_moves(moved):
    before = """
        with pytest.raises(OSError):
            with safe.lock:
                safe.open()
            assert safe.is_shut
    """
    assert moved(before).endswith("        safe.open()\nassert safe.is_shut\n")


@pytest.mark.parametrize(
    ("header", "block"),
    [
        pytest.param("", "gold = safe.open()\nassert gold == 1", id="needs the result"),
        pytest.param(
            "", "gold = safe.open()\nassert safe.is_shut\nassert gold == 1", id="a later one does"
        ),
        pytest.param("", "safe.open(); assert safe.is_shut", id="shares the step's line"),
        pytest.param("", 'safe.open()\nassert safe.log == """a\nb"""', id="a string would change"),
        pytest.param("", "if safe.is_shut:\n    safe.open()\n    assert safe.is_shut", id="nested"),
        pytest.param(" as caught", "safe.open()\nassert caught.args", id="misuses the info"),
        pytest.param(
            ", patch('os.remove')", "safe.open()\nassert safe.is_shut", id="would leave a patch"
        ),
    ],
)
def test_no_fix_where_moving_would_change_the_meaning(moved, header, block):
    assert (
        moved(f"with pytest.raises(OSError){header}:\n{textwrap.indent(block, '    ')}\n") is None
    )
