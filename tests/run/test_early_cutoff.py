"""An edit to an imported module relints only the tests that read the edited part."""

import os
import random
import re

import pytest
from support import REPOSITORY, SEEDS

from reactlint import Options
from reactlint.engine.linter import Engine
from reactlint.syntax.questions import ImportedModule

ROUNDS = 30

TEMPLATES = {
    "shop/__init__.py": """\
{top}
{imports}


def idle():
    {idle}


class Kiln:
    {between}

    def __init__(self):
        {init}

    def cool(self):
        {cool}

    {fire}
        {fire_body}

    def start(self):
        {start}


def make({parameters}):
    {make}


def odd():
    first = \\
        1

    def inner():
        {inner}

    return inner
""",
    "yard.py": "{yard}\n",
    "tests/support.py": """\
import time
{support_top}


def unused():
    {unused}


def settle():
    {settle}
""",
    "tests/conftest.py": """\
import pytest
import shop
{conftest_top}


@pytest.fixture
def kiln():
    {fixture}
""",
}
SHIFTS = ["", "# A note.", "\n\n\n"]
HARMLESS = ["pass", "count = 1", "count = 1\n\n\ncount += 1", "# A note.\npass"]
CHOICES = {
    "top": [*SHIFTS, '"""The shop."""', "LIMIT = 3"],
    "imports": ["from yard import Door", "from yard import Gate as Door", "import yard"],
    "idle": [*HARMLESS, "import yard", "import reactivex", "yield", "broken = (", "x\xa0= 1"],
    "between": [*SHIFTS, "door = None"],
    "init": [*HARMLESS, "self.door = Door()", "self.doors = Door()"],
    "cool": [*HARMLESS, "self.door = Door()", "self.door = Door()", "print(self.door)"],
    "fire": ["async def fire(self):", "def fire(self):", "async def fire(self, heat=1):"],
    "fire_body": [*HARMLESS, "yield", "return 1 +"],
    "start": [*HARMLESS, "return self.fire()", "return self.fire()", "self.fire()"],
    "parameters": ["", "size=1", "size"],
    "make": ["return Kiln()", "return None", "kiln = Kiln()\nreturn kiln", "return Door()"],
    "inner": [*HARMLESS, "return Kiln().fire()", "secret()", "rest = idle"],
    "yard": [
        "class Door:\n    async def open(self): ...\nclass Gate:\n    def open(self): ...",
        "\n\nclass Door:\n    async def open(self): ...\nclass Gate(Door): ...",
        "class Door:\n    def open(self): ...",
    ],
    "support_top": SHIFTS,
    "unused": [*HARMLESS, "time.sleep(1)"],
    "settle": [*HARMLESS, "time.sleep(0.5)", "count = 1\ntime.sleep(0.5)"],
    "conftest_top": SHIFTS,
    "fixture": ["return shop.Kiln()", "yield shop.Kiln()", "return shop.make()", "return None"],
}
TESTS = {
    "method": "Kiln().fire()",
    "forwarded": "Kiln().start()",
    "attribute": "Kiln().door.open()",
    "factory": "make().fire()",
    "closure": "odd()()",
    "fixture": "kiln.fire()",
    "helper": "settle()\n    assert kiln.hot",
    "nothing": "assert True",
    "plugin_text": "by_text(make)",
    "plugin_line": "by_line(make)",
    "plugin_words": "by_words(make)",
    "plugin_word": "by_word(make)",
    "plugin_among": "by_among(make)",
    "plugin_matching": "by_matching(make)",
    "plugin_match": "by_match(make)",
    "plugin_aliases": "by_aliases(make)",
    "plugin_body": "by_body(idle)",
    "plugin_search": "by_search(odd)",
    "plugin_class": "by_class(Kiln)",
}
# A project rule may read another module in any way, and put what it saw in a message.
PLUGIN = """
import libcst as cst
from reactlint.api import Fault, arguments, last_name, rule, value_of, words

WAYS = {
    "by_text": lambda scope: len(scope.module.text),
    "by_line": lambda scope: scope.header.line,
    "by_words": lambda scope: "count" in scope.module.words,
    "by_word": lambda scope: scope.module.has_word("count"),
    "by_among": lambda scope: sorted(scope.module.words_among(["count", "secret"])),
    "by_matching": lambda scope: sorted(scope.module.words_matching("co|sec")),
    "by_match": lambda scope: scope.module.has_match("A no+te"),
    "by_aliases": lambda scope: sorted(scope.module.with_aliases(["idle"])),
    "by_body": lambda scope: [statement.text for statement in scope.statements],
    "by_search": lambda scope: len(scope.mentioning("secret")),
    "by_class": lambda scope: (len(scope.mentioning("count")), len(scope.statements)),
}

@rule("HUB001", "warning", on=cst.Call, screen=words("by_*"))
def peek(call):
    "Reports what it reads."
    if (way := WAYS.get(last_name(call.node))) and (scope := value_of(arguments(call)[0]).scope):
        yield Fault(call, str(way(scope)), "none")
"""


class Shop:
    """A project whose modules have a choice of texts in each slot."""

    def __init__(self, project):
        self.project = project
        self.chosen = {slot: choices[0] for slot, choices in CHOICES.items()}
        header = "from shop import Kiln, idle, make, odd\nfrom support import SEEDS, settle\n"
        for name, body in TESTS.items():
            fixture = "kiln" if "kiln." in body else ""
            source = f"{header}async def test_{name}({fixture}):\n    {body}\n"
            project.write({f"tests/test_{name}.py": source})
        project.write({"peek.py": PLUGIN, "reactlint.toml": 'plugins = ["peek.py"]'})
        self.edit()

    def edit(self, **changes):
        self.chosen.update(changes)
        for name, template in TEMPLATES.items():
            lines = [self._filled(line) for line in template.splitlines()]
            self.project.write({name: "\n".join([*lines, ""]).encode()})

    def edit_at_random(self, rng):
        slot = rng.choice(list(CHOICES))
        self.edit(**{slot: rng.choice(CHOICES[slot])})

    def _filled(self, line):
        indent = line[: len(line) - len(line.lstrip())]
        return line.format(**self.chosen).replace("\n", f"\n{indent}")


@pytest.fixture
def linted(monkeypatch):
    """The names of the files that the engine has linted."""
    names, lint_bytes = [], Engine.lint_bytes

    def record(engine, path, data):
        names.append(os.path.basename(path).removeprefix("test_").removesuffix(".py"))
        return lint_bytes(engine, path, data)

    monkeypatch.setattr(Engine, "lint_bytes", record)
    return names


@pytest.mark.parametrize("seed", SEEDS)
def test_cached_and_uncached_results_agree_under_edits_inside_modules(project, seed):
    rng, shop, outcomes = random.Random(seed), Shop(project), set()
    for _ in range(ROUNDS):
        shop.edit_at_random(rng)
        # A hook lints single files, so entries may date from different versions of a module.
        paths = [f"tests/test_{rng.choice(list(TESTS))}.py"] if rng.random() < 0.3 else []
        report = project.lint(*paths, cache=True)
        assert report == project.lint(*paths), shop.chosen
        assert not report.errors
        outcomes.add(tuple(report.findings))
    assert len(outcomes) > 5


@pytest.mark.parametrize("slot", CHOICES)
def test_cached_and_uncached_results_agree_for_every_choice(project, slot):
    shop = Shop(project)
    for choice in [*CHOICES[slot], CHOICES[slot][0]]:
        shop.edit(**{slot: choice})
        assert project.lint(cache=True) == project.lint(), choice


def test_workers_record_what_they_read(project):
    rng, shop = random.Random(0), Shop(project)
    for _ in range(10):
        shop.edit_at_random(rng)
        assert project.lint(cache=True, jobs=2) == project.lint()


@pytest.mark.parametrize("seed", SEEDS)
def test_changed_since_reports_what_an_edit_inside_a_module_causes(project, seed):
    def places(**options):
        return set(project.found(**options))

    rng, shop, counts = random.Random(seed), Shop(project), set()
    for _ in range(ROUNDS // 2):
        project.write({"step.txt": str(rng.random())}).commit()
        before = places()
        for _ in range(3):
            shop.edit_at_random(rng)
        new = {place for place in places() - before if "/test_" in place[0]}
        reported = places(changed_since="HEAD", cache=True)
        assert {place for place in reported if "/test_" in place[0]} == new, shop.chosen
        counts.add(len(new))
    assert len(counts) > 1


def test_an_edit_to_a_body_relints_only_the_tests_that_read_it(project, linted):
    shop = Shop(project)
    project.lint(cache=True)
    linted.clear()
    shop.edit(idle="count = 1")
    project.lint(cache=True)
    assert "plugin_body" in linted
    assert {"nothing", "conftest", "support", "plugin_search"}.isdisjoint(linted)


def test_changed_since_does_not_lint_the_base_for_a_body_that_nobody_read(project, linted):
    source = "import time, app\n\n\ndef test_a():\n    time.sleep(0.5)\n    assert app.ready()\n"
    app = "def ready():\n    return True\n\n\ndef other():\n    return {}\n"
    project.write({"test_a.py": source, "app/__init__.py": app.format(1)}).commit()
    project.lint(cache=True)
    linted.clear()
    report = project.write({"app/__init__.py": app.format(2)}).lint(
        cache=True, changed_since="HEAD"
    )
    assert (linted, report.findings, report.skipped) == ([], [], 1)


def test_a_spawn_depends_only_on_whether_a_module_replaces_its_function(project):
    kiln = "import threading\n\n\ndef idle():\n    {}\n"
    test = "import kiln, threading\n\nasync def fire(): ...\n\ndef test_a():\n    threading.Thread(target=fire)\n"
    project.write({"kiln.py": kiln.format("pass"), "test_a.py": test})
    assert [code for _, _, code in project.found(cache=True)] == ["RL107"]
    project.write({"kiln.py": kiln.format("threading.Thread = print")})
    assert project.found(cache=True) == []


def test_an_edit_to_a_body_does_not_relint_a_test_that_only_spawns(project, linted):
    test = "import kiln, threading\n\ndef test_a():\n    threading.Thread(target=print).start()\n"
    project.write({"kiln/__init__.py": "def idle():\n    pass\n", "test_a.py": test})
    project.lint(cache=True)
    linted.clear()
    project.write({"kiln/__init__.py": "def idle():\n    count = 1\n"}).lint(cache=True)
    assert not linted


def test_a_new_version_or_imported_name_relints_nothing_that_it_cannot_affect(project, linted):
    def write(version, names):
        files = {
            "pyproject.toml": f"[project]\nversion = '{version}'\n",
            "shop.py": f"from typing import {names}\nfrom yard import {names}\n",
            "yard.py": "from typing import Any, Final\n",
            "test_a.py": "import shop\n\n\nasync def test_a(kiln):\n    kiln.fire()\n",
        }
        project.write(files).lint(cache=True)

    write(1, "Any")
    linted.clear()
    write(2, "Any, Final")
    assert not linted


def test_a_newly_imported_submodule_or_plugin_is_noticed(project):
    plugin = "import pytest\n\nclass Kiln:\n    async def fire(self): ...\n\n@pytest.fixture\ndef kiln():\n    return Kiln()\n"
    test = "import app\n\n\ndef test_a(kiln):\n    kiln.fire()\n"
    project.write({"app/__init__.py": "from . import other\n", "app/kilns.py": plugin})
    assert project.write({"test_a.py": test}).found(cache=True) == []
    project.write({"pyproject.toml": "[project.entry-points.pytest11]\nkilns = 'app.kilns'\n"})
    assert project.found(cache=True) == [("test_a.py", 5, "RL102")]

    test = "import app\n\n\ndef test_a():\n    app.kilns.Kiln().fire()\n"
    project.write({"pyproject.toml": "", "test_a.py": test})
    assert project.found(cache=True) == project.found()
    project.write({"app/__init__.py": "from . import kilns, other\n"})
    assert project.found(cache=True) == [("test_a.py", 5, "RL102")]


def test_what_is_recorded_does_not_depend_on_the_files_linted_before(project):
    """An answer that is remembered outside `@query` would be recorded only for its first reader."""

    def dependencies(engine, path):
        engine.lint_bytes(str(path), path.read_bytes())
        return set(engine.dependencies_of(str(path)))

    shop, options = Shop(project), Options(select=("ALL",))
    shop.edit(init="self.door = Door()", start="return self.fire()", settle="time.sleep(0.5)")
    shared = Engine(options)
    for path in sorted(project.root.glob("tests/*.py")) * 2:
        assert dependencies(shared, path) == dependencies(Engine(options), path), path


def test_a_module_that_is_only_reached_is_not_outlined_again(project, monkeypatch):
    test = "import app\n\n\nasync def test_a(kiln):\n    kiln.fire()\n"
    project.write({"test_a.py": test, "app/__init__.py": "async def heat(): ...\n"}).lint(
        cache=True
    )
    monkeypatch.setattr(ImportedModule, "_split", None)
    assert project.write({"test_a.py": f"{test}    kiln.cool()\n"}).found(cache=True) == []


def test_the_cache_does_not_grow_with_the_number_of_edits(project):
    shop, sizes = Shop(project), []
    for number in range(20):
        shop.edit(top=f"LIMIT = {number}", idle=f"count = {number}")
        project.lint(cache=True)
        sizes.append(sum(path.stat().st_size for path in project.root.glob(".reactlint_cache/*")))
    assert max(sizes) < 3 * sizes[0]


def test_only_the_syntax_layer_reads_a_module_without_a_record():
    private = re.compile(r"\._(source|outline|unfolded|offsets|block_end|damage|by_keyword)\b")
    sources = [*REPOSITORY.glob("reactlint/**/*.py"), *REPOSITORY.glob("rules/**/*.py")]
    outside = (path for path in sources if path.parent.name != "syntax")
    uses = (use for path in outside for use in re.findall(r"\S+", path.read_text("utf-8")))
    assert [use for use in uses if private.search(use) and "self._" not in use] == []


ASKS = """
import libcst as cst
from reactlint.api import Fault, rule, screens, words
from reactlint.analysis.methods_by_name import methods_named
from reactlint.analysis.sleeps import sleep_words

@rule("HUB002", "warning", on=cst.Call, screen=words("probe"))
def ask(call):
    "Reports an answer about the modules in reach."
    module = call.module
    yield Fault(call, str({}), "none")
"""
ONLY_REACHED = {
    "import": ("screens.reaches(module, 'trio')", "def a():\n    import trio\n"),
    "text": ("screens.reaches_text(module, 'secret')", "def a():\n    secret\n"),
    "async name": ("screens.is_an_async_name('a', module)", "async def a():\n    pass\n"),
    "method": ("len(methods_named(module, 'a_b'))", "class A:\n    def a_b(self): ...\n"),
    "pause": ("sorted(sleep_words(module))", "def a():\n    sleep(1)\n"),
    "damage": ("screens.reaches(module, 'trio')", "def a():\n    b = (\n"),
}


@pytest.mark.parametrize("case", ONLY_REACHED)
def test_an_edit_to_a_module_that_is_only_reached_is_noticed(project, case):
    question, edited = ONLY_REACHED[case]
    project.write({"ask.py": ASKS.format(question), "reactlint.toml": 'plugins = ["ask.py"]'})
    project.write({"test_a.py": "import app\n\n\ndef test_a():\n    probe(a)\n"})
    before = project.write({"app/__init__.py": "def a():\n    pass\n"}).lint(cache=True)
    after = project.write({"app/__init__.py": edited}).lint(cache=True)
    assert before != after == project.lint()
