import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from support import REPOSITORY

from reactlint import api
from reactlint.base import limits
from reactlint.base.query import MAX_DEPTH, Limit
from reactlint.config.settings import Settings, Store
from reactlint.engine.catalogue import built_in_rules, documented_rules
from reactlint.rule_testing import documented_example

IMPORTS = """\
import asyncio, gc, logging, os, subprocess, threading, time, unittest, weakref
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import AsyncMock, MagicMock
import pytest, reactivex
from atlas import Atlas
from elasticsearch import Elasticsearch
from reactivex import operators as ops
from reactivex.subject import BehaviorSubject, Subject
from reactlint.testing import eventually, should
"""
each_rule = pytest.mark.parametrize("rule", built_in_rules(), ids=lambda rule: rule.code)


def codes_in_example(project, rule, heading):
    settings = re.search(r"```toml\n(.*?)```", rule.explanation, re.DOTALL)
    source = IMPORTS + documented_example(rule, heading)
    project.write({"test_example.py": source, "pyproject.toml": settings[1] if settings else ""})
    return [code for _, _, code in project.found(extend_select=(rule.code,))]


@each_rule
def test_the_flagged_example_is_flagged_by_its_rule_alone(project, rule):
    assert codes_in_example(project, rule, "Example") == [rule.code]


@each_rule
def test_no_default_rule_reports_the_advised_example(project, rule):
    assert codes_in_example(project, rule, "Use instead") == []


@pytest.mark.parametrize("rule", documented_rules(), ids=lambda rule: rule.code)
def test_a_rules_page_has_the_usual_headings_in_order(rule):
    usual = ["What it does", "Why is this bad?", "Example", "Use instead", "What is not reported"]
    assert re.findall(r"(?m)^## (.*)", rule.page) in (usual, [*usual, "Fix safety"])
    assert rule.summary.startswith("Checks for ")


def test_the_rule_reference_is_current():
    script = [sys.executable, REPOSITORY / "scripts" / "rule_reference.py"]
    written = subprocess.run(script, capture_output=True, check=True).stdout.decode()
    assert written == (REPOSITORY / "docs" / "rules.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("page", "fields"), [("settings", Settings._fields[1:]), ("stores", Store._fields)]
)
def test_every_key_is_documented(page, fields):
    text = (REPOSITORY / "docs" / f"{page}.md").read_text(encoding="utf-8")
    assert [field for field in fields if f"`{field.replace('_', '-')}`" not in text] == []


def test_every_limit_is_documented():
    text = (REPOSITORY / "docs" / "architecture.md").read_text(encoding="utf-8")
    listed = [limit for limit in (MAX_DEPTH, *vars(limits).values()) if isinstance(limit, Limit)]
    assert [limit for limit in listed if str(limit) not in text] == []


def test_links_between_pages_lead_somewhere():
    pages = [REPOSITORY / "README.md", *(REPOSITORY / "docs").glob("*.md")]
    links = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\((?!http|#)([\w./-]+)[#)]", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_the_readme_picture_shows_what_the_example_suite_gives(project):
    done = project.run("--no-cache", "examples/suite", "--errors-only", folder=REPOSITORY)
    picture = ElementTree.parse(REPOSITORY / "docs" / "terminal.svg")
    drawn = "".join(text.text or "" for text in picture.iterfind(".//{*}text"))
    assert "RL102" in done.stdout
    assert "".join(done.stdout.split()) in "".join(drawn.split())


def test_the_example_suite_has_the_four_findings_that_the_readme_promises(project):
    done = project.run("--no-cache", "examples/suite", folder=REPOSITORY)
    assert re.findall(r"\[(RL\d+)\]", done.stdout) == ["RL102", "RL201", "RL302", "RL501"]


def test_every_name_of_the_api_is_documented():
    manual = (REPOSITORY / "docs" / "project-rules.md").read_text(encoding="utf-8")
    spans = " ".join(re.findall(r"`([^`\n]+)`", manual))
    names = [*api.__all__, *api.screens.__all__]
    assert [name for name in names if not re.search(rf"\b{name}\b", spans)] == []
