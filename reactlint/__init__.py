"""A linter for reactive and asynchronous tests that lie."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reactlint.base.errors import ReactlintError
    from reactlint.base.findings import Finding, Report
    from reactlint.config.settings import Options
    from reactlint.run.runner import lint_paths, lint_source

__version__ = "0.2.0"
__all__ = ["Finding", "Options", "ReactlintError", "Report", "lint_paths", "lint_source"]

# These are imported on first use, so that `reactlint.testing` imports none of the linter.
_MODULE_OF = {
    "Finding": "base.findings",
    "Options": "config.settings",
    "ReactlintError": "base.errors",
    "Report": "base.findings",
    "lint_paths": "run.runner",
    "lint_source": "run.runner",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'reactlint' has no attribute {name!r}")
        return getattr(import_module(f"reactlint.{_MODULE_OF[name]}"), name)
