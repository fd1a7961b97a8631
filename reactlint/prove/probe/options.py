"""Switch off the options and plugins that would blur an experiment or write to the project."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

import pytest

_NEUTRAL_OPTIONS: dict[str, object] = {
    "continue_on_collection_errors": True, "maxfail": 0, "stepwise": False, "lf": False,
    "usepdb": False, "trace": False, "xmlpath": None, "htmlpath": None, "color": "no",
    "numprocesses": 0, "dist": "no", "distload": False, "tx": [], "looponfail": False,
}  # fmt: skip
_RERUN_PLUGINS = ("pytest_rerunfailures", "flaky", "pytest_retry")


class NeutralOptions:
    def __init__(self, plan: dict[str, Any]) -> None:
        self._cache_folder = plan["cache"]
        self._options = dict(_NEUTRAL_OPTIONS)
        if plan["shows_output"]:
            # An xfail mark would hide the traceback. Tests that it skips never get a trial.
            self._options["runxfail"] = plan["trials"] is not None
        else:
            self._options["tbstyle"] = "line"  # Long tracebacks are slow to format.

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Generator[None, Any, None]:
        early_config.known_args_namespace.cov_source = []  # pytest-cov starts in this hook.
        early_config._inicache["cache_dir"] = self._cache_folder
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: Any) -> Generator[None, Any, None]:
        options = vars(config.option)
        options.update({name: value for name, value in self._options.items() if name in options})
        if options.get("randomly_seed") in ("default", "last"):
            options["randomly_seed"] = 1
        yield

    def pytest_collection_finish(self, session: Any) -> None:
        """Remove the rerun plugins, whose marks outrank any option.

        They stay until now, so that their options and marks are still known to pytest.
        """
        manager = session.config.pluginmanager
        for plugin in manager.get_plugins():
            module = getattr(plugin, "__name__", type(plugin).__module__)
            if str(module).partition(".")[0] in _RERUN_PLUGINS:
                manager.unregister(plugin)

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_timeout_set_timer(self) -> bool:
        """Disarm pytest-timeout. Its limits leave no room for a delay, and it skips teardown."""
        return True
