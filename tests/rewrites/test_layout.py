"""A rewritten file is as tidy as it was."""

import subprocess
import sys

import pytest

TEST = "def test_a(kiln):\n    kiln.fire()\n    time.sleep(1)\n    assert kiln.hot\n"
VENDORED = '[tool.reactlint]\nwait-helpers = "tests.waits"\n'


def complaints(project):
    commands = (["format", "--diff"], ["check", "--select=I,F", "--output-format=concise"])
    runs = (
        subprocess.run(
            [sys.executable, "-m", "ruff", *command, "--no-cache", "--quiet"],
            cwd=project.root,
            capture_output=True,
            text=True,
            check=False,
        )
        for command in commands
    )
    return "".join(run.stdout + run.stderr for run in runs)


@pytest.mark.parametrize(
    ("imports", "uses", "settings"),
    [
        ("import time", "", ""),
        ('"""Kilns."""\n\nimport time', "", VENDORED),
        ("# Licence\nimport time", "", ""),
        ("import os\nimport time\n\nimport pytest\nfrom zope import z", "os, pytest, z", ""),
        ("import time\n\nimport pytest\n\nfrom . import oven", "pytest, oven", VENDORED),
        ("from __future__ import annotations\n\nimport time\n\nfrom app import a", "a", ""),
        ("import time\n\nfrom app import a\n\n# why\nfrom tests.z import z", "a, z", VENDORED),
        ("import time\n\nfrom reactlint.testing import should", "should", ""),
        (
            "import time\n\nfrom attr import a\nimport zope",
            "a, zope",
            "[tool.ruff.lint.isort]\nforce-sort-within-sections = true\n",
        ),
        (
            "import time\n\nimport zope\n\nfrom oven import a",
            "a, zope",
            VENDORED + '[tool.ruff.lint.isort]\nknown-first-party = ["oven"]\n',
        ),
        (
            "import time\n\nimport zope\n\nimport attr",
            "attr, zope",
            '[tool.ruff.lint.isort]\nsections = { ours = ["attr"] }\n'
            'section-order = ["future", "standard-library", "third-party", "ours"]\n',
        ),
    ],
)
def test_imports_stay_sorted_and_used(project, fixed, imports, uses, settings):
    project.write({"app/__init__.py": "", "tests/__init__.py": "", "tests/z.py": ""})
    project.write({"tests/waits/__init__.py": ""})
    source = f"{imports}\n\n\n{TEST}" + f"    print({uses})\n" * bool(uses)
    project.write({"pyproject.toml": settings, "tests/test_a.py": source})
    assert complaints(project) == ""
    assert "time" not in fixed(source, settings, "tests/test_a.py")
    assert complaints(project) == ""


def test_an_import_is_removed_only_with_its_last_use(fixed):
    source = f"import os\nfrom time import sleep, strftime\n\n\n{TEST}\n\n{TEST}    strftime('')\n"
    result = fixed(source.replace("time.sleep", "sleep"))
    assert result.startswith("import os\nfrom time import strftime\n\nfrom reactlint.testing")
    assert "import time" in fixed(f"import time\n\n\n{TEST}    print(f'{{time.tzname}}')\n")


@pytest.mark.parametrize(
    "assertion",
    [
        "assert kiln.{} == 1",
        "assert kiln.{}",
        'assert kiln.hot, "{}"',
        'assert kiln.hot, f"{{kiln}}{}"',
        'kiln.bell.assert_called_once_with("{}", loud=True)',
        'kiln.bell.assert_called_once_with("{}")',
        "assert kiln.pots == 1  # {}",
        "hot = [p for p in kiln.pots if p.{}]; assert hot",
    ],
)
def test_lines_near_the_length_limit_stay_formatted(project, fixed, assertion):
    lines = (assertion.format("x" * size) for size in range(1, 62))
    tests = (TEST.replace("assert kiln.hot", line) for line in lines)
    source = "import time\n" + "".join(
        test.replace("_a", f"_{n}", 1) for n, test in enumerate(tests)
    )
    settings = "[tool.ruff]\nline-length = 70\n"
    project.write({"pyproject.toml": settings, "test_a.py": source})
    subprocess.run([sys.executable, "-m", "ruff", "format", "-nq"], cwd=project.root, check=True)
    assert fixed(project.read("test_a.py"), settings).count("sleep") < 40
    assert complaints(project) == ""


@pytest.mark.parametrize(
    ("sleep", "after", "expected"),
    [
        (
            "time.sleep(1)  # warm up",
            "\n# two pots\nassert kiln.pots == 2",
            "for attempt in eventually(hold=0.1):  # warm up\n    with attempt:\n"
            "        # two pots\n        assert kiln.pots == 2",
        ),
        (
            "time.sleep(1)  # warm up",
            "\nassert kiln.bell.called",
            "until(lambda: kiln.bell.called).wait()  # warm up",
        ),
        (
            "time.sleep(1)  # warm up",
            "\n# it rings\nassert kiln.bell.called  # once",
            "for attempt in eventually():  # warm up\n    with attempt:\n"
            "        # it rings\n        assert kiln.bell.called  # once",
        ),
        (
            f"time.sleep(1)  # {'x' * 60}",
            "assert kiln.bell.called",
            f"# {'x' * 60}\nuntil(lambda: kiln.bell.called).wait()",
        ),
    ],
)
def test_comments_are_kept(rewritten, sleep, after, expected):
    assert rewritten(after, sleep=sleep) == expected


def test_a_pragma_stays_on_the_line_of_its_assertion(rewritten):
    assertion = f"assert kiln.{'x' * 35}  # type: ignore"
    assert rewritten(assertion).endswith(f"with attempt:\n        {assertion}")


@pytest.mark.parametrize(
    ("before", "variable"),
    [
        ("attempt = 1", "attempt_"),
        ("kiln.attempt = 1", "attempt"),
        ("for attempt in kiln.tries():\n    with attempt:\n        pass", "attempt_"),
        (
            "from reactlint.testing import consistently as watch\n"
            "async for attempt in watch(1):\n    with  attempt :\n        assert kiln.shut",
            "attempt",
        ),
    ],
)
def test_no_variable_is_overwritten(rewritten, before, variable):
    result = rewritten("assert kiln.pots == 2", f"{before}\nkiln.fire()")
    assert result.startswith(f"async for {variable} in ")


def test_line_ends_and_a_byte_order_mark_are_kept(fixed):
    result = fixed(f"\ufeffimport time\n\n\n{TEST}".replace("\n", "\r\n").encode())
    assert result.startswith("\ufefffrom reactlint.testing import until\r\n\r\n\r\ndef")
    assert result.count("\n") == result.count("\r\n")
