"""The `explain` and `rules` commands."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from reactlint.base.errors import ReactlintError
from reactlint.cli.terminal import wants_colour
from reactlint.config.layout import Layouts
from reactlint.config.settings import Options

if TYPE_CHECKING:
    from reactlint.engine.catalogue import Catalogue


def _catalogue() -> Catalogue:
    from reactlint.engine.catalogue import Catalogue

    return Catalogue(Layouts(Options(environment=False)).of_folder(os.getcwd()).settings)


@click.command()
@click.argument("rule", metavar="CODE|NAME")
def explain(rule: str) -> int:
    """Show what a rule reports, why, and what to write instead."""
    catalogue = _catalogue()
    found = [
        candidate
        for candidate in catalogue.rules.values()
        if rule.upper() == candidate.code or rule == candidate.name
    ]
    if not found:
        raise ReactlintError(f"unknown rule `{rule}`{catalogue.suggest(rule)}")
    if wants_colour():
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(found[0].page))
    else:
        print(found[0].page)
    return 0


@click.command()
def rules() -> int:
    """List the rules."""
    for rule in _catalogue().rules.values():
        state = "default" if rule.default else "opt-in"
        print(f"{rule.code:<6} {rule.name:<24} {rule.severity:<8} {state:<8} {rule.summary}")
    return 0
