import subprocess
import textwrap

import pytest
from support import DEPENDS_ON_REACTLINT, DROPPED, SLEEPY

from reactlint.run import fixing

HEAD = "import asyncio, threading, time\nfrom reactivex import operators as ops\n"
LONG_SUM = " + ".join("1" * 400)
REFUSED = [
    "x = = 1\n",
    f"def test_b():\n    x = {LONG_SUM}\n",
    f"async def test_b():\n    asyncio.sleep(1)\n    x = {LONG_SUM}\n",
]


def fixed_body(project, body, *, unsafe=True, header="async def test_a(kiln):"):
    source = f"{HEAD}{header}\n{textwrap.indent(body, '    ')}\n"
    project.write({"pyproject.toml": DEPENDS_ON_REACTLINT, "test_a.py": source.encode()})
    assert project.lint(fix=True, unsafe_fixes=unsafe).errors == []
    return textwrap.dedent(project.read("test_a.py").partition(header + "\n")[2]).rstrip("\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("asyncio.sleep(  # why\n  0,\n)", "await asyncio.sleep(  # why\n  0,\n)"),
        ("(asyncio.sleep(0))", "(await asyncio.sleep(0))"),
        ("x = asyncio.sleep(0)", "x = await asyncio.sleep(0)"),
        ("x = await asyncio.Queue().get().a[0]", "x = (await asyncio.Queue().get()).a[0]"),
        ("kiln.should().emit()", "await kiln.should().emit()"),
        ("kiln.bell.assert_awaited_once", "kiln.bell.assert_awaited_once()"),
        ("assert kiln.bell.assert_called", "kiln.bell.assert_called()"),
    ],
)
def test_safe_fixes_are_applied(project, before, after):
    assert fixed_body(project, before, unsafe=False) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("assert asyncio.Queue().get()", "assert await asyncio.Queue().get()"),
        ("await kiln.vent()\nkiln.vent()", "await kiln.vent()\nawait kiln.vent()"),
        ("await kiln.heat.pipe(ops.first())", "await should(kiln.heat).emit()"),
        (
            "await kiln.heat.pipe(ops.map(str), ops.first(bool), ops.to_future())",
            "await should(kiln.heat.pipe(ops.map(str))).match(bool)",
        ),
        (
            'attempt = 1\nawait asyncio.sleep(9)  # why\nassert kiln.log == """a\nb"""\n\nkiln.bell.assert_called()',
            "attempt = 1\nasync for attempt_ in eventually(timeout=18):  # why\n    with attempt_:\n"
            '        assert kiln.log == """a\nb"""\n\n        kiln.bell.assert_called()',
        ),
    ],
)
def test_unsafe_fixes_are_applied_on_request(project, before, after):
    assert fixed_body(project, before, unsafe=False) == before
    assert fixed_body(project, before) == after


@pytest.mark.parametrize(
    "body",
    [
        "kiln.fire()\nawait asyncio.sleep(1)\nassert kiln.log.pop() == 'hot'",
        "assert kiln.lit\nawait asyncio.sleep(1)\nassert kiln.hot\nassert kiln.log.pop()",
        "kiln.add('a')\nawait asyncio.sleep(1)\nassert 'a' not in kiln.pots",
        "await kiln.heat.pipe(ops.to_future())",
        "await kiln.heat.pipe(ops.first_or_default(None, 0))",
        "with pytest.raises(OSError):\n    await kiln.heat.pipe(ops.first())",
        "should = 1\nawait kiln.heat.pipe(ops.first())",
        "assert all(asyncio.sleep(0) for _ in kiln)",
    ],
)
def test_some_findings_are_reported_without_a_fix(project, body):
    assert fixed_body(project, body) == body
    assert len(project.found()) == 1


def test_imports_are_added_once(project):
    fixed_body(
        project,
        "await kiln.a.pipe(ops.first())\nawait kiln.b.pipe(ops.first())\n"
        "kiln.fire()\ntime.sleep(1)\nassert kiln.hot",
    )
    source = project.read("test_a.py")
    assert source.count("reactlint") == source.count("reactlint.testing import should, until") == 1


@pytest.mark.parametrize(
    ("files", "offered"),
    [
        ({"pyproject.toml": "[tool.reactlint]\n# reactlint\n"}, False),
        ({".pre-commit-config.yaml": "- id: reactlint"}, False),
        ({"pyproject.toml": '[dependency-groups]\ndev = [\n  "reactlint>=0.1",\n]'}, True),
        ({"requirements-dev.txt": "reactlint @ git+file:///src\r\n"}, True),
        ({"conftest.py": "from reactlint.testing import should"}, True),
    ],
)
def test_reactlint_is_imported_only_where_the_project_has_it(project, files, offered):
    [finding] = project.write({"test_a.py": SLEEPY, **files}).lint().findings
    assert (finding.fix is not None) == offered
    assert finding.needs_wait_helpers == ("`reactlint vendor`" in finding.help) == (not offered)


def test_mode_and_symlink_are_kept(project):
    project.write({"real.py": DROPPED})
    (project.root / "real.py").chmod(0o751)
    (project.root / "test_a.py").symlink_to("real.py")
    assert project.lint(fix=True).fixed == 1
    assert "await asyncio" in project.read("real.py")
    assert (project.root / "test_a.py").is_symlink()
    assert (project.root / "real.py").stat().st_mode & 0o777 == 0o751


def test_diff_writes_nothing_and_applies(project):
    done = project.write({"test_a.py": DROPPED.rstrip()}).call("--diff")
    assert (done.returncode, project.read("test_a.py")) == (1, DROPPED.rstrip())
    subprocess.run(["git", "apply"], input=done.stdout, text=True, check=True)
    assert project.found(errors_only=True) == []


def test_a_file_that_changes_meanwhile_is_left_alone(project, monkeypatch):
    apply_edits = fixing.apply_edits

    def edit_meanwhile(*arguments):
        project.write({"test_a.py": DROPPED + "# typed meanwhile\n"})
        return apply_edits(*arguments)

    monkeypatch.setattr(fixing, "apply_edits", edit_meanwhile)
    report = project.write({"test_a.py": DROPPED}).lint(fix=True)
    assert report.errors == ["test_a.py: not fixed, as it changed while it was being fixed"]
    assert project.read("test_a.py") == DROPPED + "# typed meanwhile\n"


@pytest.mark.parametrize("elsewhere", ["", *REFUSED])
def test_a_result_that_does_not_parse_is_dropped(project, monkeypatch, elsewhere):
    source = DROPPED + elsewhere
    broken = source.replace("asyncio.sleep(1)", "await = 1")
    monkeypatch.setattr(fixing, "apply_edits", lambda *_: (broken, 1))
    project.write({"test_a.py": source})
    for option in ("fix", "diff"):
        report = project.lint(**{option: True})
        assert report.errors == ["test_a.py: not fixed, as the result would not parse"]
    assert project.read("test_a.py") == source


def test_an_endless_sleep_is_reported_and_not_rewritten(project):
    source = SLEEPY.replace("0.5", "1e999")
    project.write({"pyproject.toml": DEPENDS_ON_REACTLINT, "test_a.py": source})
    assert project.found(fix=True, unsafe_fixes=True) == [("test_a.py", 6, "RL201")]


@pytest.mark.parametrize("elsewhere", REFUSED)
def test_an_unparsable_statement_blocks_no_fix_elsewhere(project, elsewhere):
    report = project.write({"test_a.py": DROPPED + elsewhere}).lint(fix=True)
    assert (report.errors, report.fixed) == ([], 1)
    assert project.read("test_a.py") == DROPPED.replace("    a", "    await a") + elsewhere
