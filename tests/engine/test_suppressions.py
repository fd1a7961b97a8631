import pytest
from support import SLEEPY

SLEEP = "    time.sleep(0.5)"


def codes(project, replacement, **options):
    project.write({"test_a.py": SLEEPY.replace(SLEEP, replacement)})
    return [code for _, _, code in project.found(**options)]


@pytest.mark.parametrize(
    "text",
    [
        SLEEP + "  # reactlint: ignore[sleep-as-wait] -- the kiln has no signal",
        SLEEP + "  # type: ignore  # reactlint: ignore[RL2]",
        SLEEP + "  # noqa: E501, RL201",
        SLEEP + "  # NoQA: RL201",
        "    # reactlint: ignore[RL201]\n    # more words\n" + SLEEP,
        "    time.sleep(\n        0.5\n    )  # reactlint: ignore[RL201]",
        "    time.sleep(  # reactlint: ignore[RL201]\n        0.5\n    )",
        "    # reactlint: ignore-file[sleep-as-wait]\n\n" + SLEEP,
    ],
)
def test_comments_that_suppress(project, text):
    assert codes(project, text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SLEEP + "  # noqa", ["RL201"]),
        (SLEEP + '; "# reactlint: ignore[RL201]"', ["RL201"]),
        (SLEEP + "  # reactlint: ignore", ["RL201", "RL901"]),
        (SLEEP + "  # reactlint: ignore[sleepy]", ["RL201", "RL901"]),
        (SLEEP + "  # reactlint: ignore[RL201, RL102]", ["RL901"]),
        ("    pass  # reactlint: ignore[RL201]\n" + SLEEP, ["RL901", "RL201"]),
        ("    if kiln:  # reactlint: ignore[RL201]\n    " + SLEEP, ["RL901", "RL201"]),
    ],
)
def test_comments_that_suppress_nothing_are_reported(project, text, expected):
    assert codes(project, text) == expected


def test_a_comment_for_a_rule_that_did_not_run_is_not_reported(project):
    assert codes(project, "    pass  # reactlint: ignore[RL201, RL205]", ignore=("RL201",)) == []


REFUSED = "    x = " + " + ".join("1" * 400)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (REFUSED, ["RL900"]),
        (REFUSED + "  # reactlint: ignore[unreadable-source]", []),
        (REFUSED + "  # noqa: RL900", []),
        ("    # reactlint: ignore-file[RL900]\n" + REFUSED, []),
        (REFUSED + "  # reactlint: ignore[RL9]", ["RL900"]),
        (REFUSED + "  # reactlint: ignore[ALL]", ["RL900"]),
        (REFUSED + "  # reactlint: ignore[RL900]\n" + REFUSED, ["RL900"]),
    ],
)
def test_unreadable_source_is_suppressed_only_by_name(project, text, expected):
    assert codes(project, f"{text}\n{SLEEP}") == expected


def test_unused_comments_are_reported_outside_an_unreadable_function(project):
    unread = f"{REFUSED}  # noqa: RL900\n{SLEEP}\n    assert kiln.hot  # reactlint: ignore[RL102]\n"
    assert codes(project, unread + "def test_b():\n    pass  # reactlint: ignore[RL102]") == [
        "RL901"
    ]
