"""Which ways to wait a project has, for fixes to import and for advice to name."""

import os
import re

from reactlint.analysis import vocabulary
from reactlint.analysis.polls import poll_at
from reactlint.analysis.reach import reaches
from reactlint.base.query import query
from reactlint.config.layout import upward
from reactlint.config.project import Project
from reactlint.inference.imports import TESTING
from reactlint.inference.modules import conftests_of
from reactlint.inference.names import global_value
from reactlint.syntax.bindings import bindings
from reactlint.syntax.signature import signature
from reactlint.syntax.site import calls_in
from reactlint.syntax.tree import Module, Scope

# A requirement, not `[tool.reactlint]`, a comment or a command line.
_REQUIREMENT = re.compile(
    r"""(?imx) ^[^\#\n]*["']reactlint(\[[\w,\ -]*\])?\ *([<>=!~@;][^"'\n]*)?["']
      | ^\s*(\w+\ *=\ *)?reactlint(\[[\w,\ -]*\])?\ *([<>=!~@;\#].*)?\r?$
      | ^[^\#\n]*\#egg=reactlint\b"""
)
_DECLARES_DEPENDENCIES = re.compile(r"pyproject\.toml|setup\.(py|cfg)|.*requirements.*\.(txt|in)")


def wait_helpers_of(module: Module) -> str:
    """The name under which it imports `reactlint.testing`."""
    return module.project.settings.wait_helpers or TESTING


def has_wait_helpers(module: Module) -> bool:
    """Only the project's own word counts: a hook's environment always holds reactlint."""
    return (
        bool(module.project.settings.wait_helpers)
        or bool(module.project.needed_sleeps)  # `prove` tries the import before it writes.
        or _depends_on_reactlint(module.project, module.folder)
        or reaches(module, "reactlint")
    )


def noting_the_dependency(advice: str, module: Module) -> str:
    """For advice that names `reactlint.testing`."""
    if has_wait_helpers(module):
        return advice.replace(TESTING, wait_helpers_of(module))
    return f"{advice} (`reactlint vendor` copies it into the project)"


@query()
def _depends_on_reactlint(project: Project, start: str) -> bool:
    paths = []
    for folder in upward(start, project.layout.workspace):
        names = project.listing(folder)
        paths += [os.path.join(folder, it) for it in names if _DECLARES_DEPENDENCIES.fullmatch(it)]
        if "requirements/" in names:
            below = os.path.join(folder, "requirements")
            paths += [os.path.join(below, it) for it in project.listing(below) if it[-1] != "/"]
    texts = (project.read(path).decode("utf-8-sig", "replace") for path in sorted(paths))
    return any("reactlint" in text and _REQUIREMENT.search(text) for text in texts)


def own_polling_helper(module: Module, is_async: bool) -> str:
    """The name of a function in it or its `conftest.py` files that polls a given condition."""
    found = (_polling_helper_in(home, is_async) for home in (module, *conftests_of(module)))
    return next(filter(None, found), "")


@query()
def _polling_helper_in(home: Module, is_async: bool) -> str:
    for name in bindings(home.scope):
        if not name.startswith("test") and (
            name in vocabulary.WAITING or name in vocabulary.POLLING
        ):
            value = global_value(home, name)
            if value and value.function and _polls_its_argument(value.function, is_async):
                return name
    return ""


def _polls_its_argument(function: Scope, is_async: bool) -> bool:
    """Itself, or as a fixture that gives a function."""
    loops = (line for line in function.statements if poll_at(line))
    calls = (it for loop in loops for line in (loop, *loop.inside()) for it in calls_in(line))
    if any(call.at(call.node.func).path in signature(function).parameters for call in calls):
        return function.is_async == is_async
    nested = (line.defines for line in function.statements if line.keyword == "def")
    return any(_polls_its_argument(it, is_async) for it in nested if it)
