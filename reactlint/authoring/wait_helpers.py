"""Find out whether a project has `reactlint.testing`, and under which name."""

import os
import re

from reactlint.analysis.reach import reaches
from reactlint.base.query import query
from reactlint.config.layout import upward
from reactlint.config.project import Project
from reactlint.inference.imports import TESTING
from reactlint.syntax.questions import file_may_hold
from reactlint.syntax.tree import Module

# This matches a requirement, but not `[tool.reactlint]`, a comment or a command line.
_REQUIREMENT = r"""(?imx) ^[^\#\n]*["']{package}(\[[\w,\ -]*\])?\ *([<>=!~@;][^"'\n]*)?["']
    | ^\s*(\w+\ *=\ *)?{package}(\[[\w,\ -]*\])?\ *([<>=!~@;\#].*)?\r?$
    | ^[^\#\n]*\#egg={package}\b"""
_DECLARES_DEPENDENCIES = re.compile(r"pyproject\.toml|setup\.(py|cfg)|.*requirements.*\.(txt|in)")


def wait_helpers_of(module: Module) -> str:
    """Return the name under which a module's project imports `reactlint.testing`."""
    return module.project.settings.wait_helpers or TESTING


def has_wait_helpers(module: Module) -> bool:
    """Return True if the project declares, copies or already imports the wait helpers.

    An installed reactlint is no evidence, because a hook's environment always has one.
    """
    return (
        bool(module.project.settings.wait_helpers)
        or bool(module.project.needed_sleeps)  # `prove` tries the import before it writes.
        or depends_on(module.project, module.folder, "reactlint")
        or reaches(module, "reactlint")
    )


def adapt_wait_advice(advice: str, module: Module) -> str:
    """Return advice that names `reactlint.testing`, adapted to how the project can import it."""
    if has_wait_helpers(module):
        return advice.replace(TESTING, wait_helpers_of(module))
    return f"{advice} (`reactlint vendor` copies it into the project)"


@query()
def depends_on(project: Project, start: str, package: str) -> bool:
    """Return True if a requirements or project file at or above `start` lists a package."""
    paths = []
    for folder in upward(start, project.layout.workspace):
        names = project.listing(folder)
        declaring = filter(_DECLARES_DEPENDENCIES.fullmatch, names)
        paths += [os.path.join(folder, name) for name in declaring]
        if "requirements/" in names:
            below = os.path.join(folder, "requirements")
            files = (name for name in project.listing(below) if not name.endswith("/"))
            paths += [os.path.join(below, name) for name in files]
    mentioning = (path for path in sorted(paths) if file_may_hold(project, path, package))
    texts = (project.read(path).decode("utf-8-sig", "replace") for path in mentioning)
    return any(re.search(_REQUIREMENT.format(package=package), text) for text in texts)
