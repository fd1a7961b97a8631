"""The output formats. Each is a module with a `render` function."""

from collections.abc import Callable
from importlib import import_module

from reactlint.base.findings import Finding, Report

FOR_PEOPLE = ("full", "concise")
FORMATS = (*FOR_PEOPLE, "json", "sarif", "github", "gitlab", "junit")


def render(report: Report, output_format: str, explain: Callable[[Finding], str]) -> str:
    """Return the report in this format.

    `explain` returns the documentation of a finding's rule, which SARIF includes.
    """
    module = import_module(f"{__name__}.{output_format}")
    text: str = (
        module.render(report, explain) if output_format == "sarif" else module.render(report)
    )
    return text
