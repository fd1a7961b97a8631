"""Decide whether pytest's warning filters fail a run when an exception ends a thread."""

import re
from collections.abc import Iterable

from reactlint.config.pytest_config import PytestConfig

# These describe pytest's warning: the start of its message, its classes, and its module.
_MESSAGE = "Exception in thread Thread-1"
_CATEGORIES = ("PytestUnhandledThreadExceptionWarning", "PytestWarning", "UserWarning", "Warning")
_MODULE = "_pytest.threadexception"


def fails_on_thread_error(config: PytestConfig, marked: Iterable[str]) -> bool:
    """Return True if the warning fails the run. `marked` holds the filters of the test's marks.

    pytest applies `filterwarnings`, then `-W`, then the marks, and the last match decides.
    """
    if not {"no:threadexception", "no:warnings"}.isdisjoint(config.values_of("-p")):
        return False
    filters = [(text, False) for text in config.filterwarnings]
    filters += [(text, True) for text in config.values_of("-W", "--pythonwarnings")]
    filters += [(text, False) for text in marked]
    actions = (_action_if_matching(text, is_literal) for text, is_literal in reversed(filters))
    action = next(filter(None, actions), "default")
    if "error".startswith(action):  # Python accepts any prefix of an action.
        return True
    limits = [*config.max_warnings, *config.values_of("--max-warnings")]
    return limits[-1:] == ["0"] and not "ignore".startswith(action)


def _action_if_matching(warning_filter: str, is_literal: bool) -> str | None:
    """Return a filter's action if it matches the warning, or None.

    A filter from `-W` is literal text, and not a regular expression.
    """
    fields = [field.strip() for field in warning_filter.split(":")]
    action, message, category, module, line, *_ = *fields, "", "", "", ""
    if is_literal:
        message, module = re.escape(message), module and rf"{re.escape(module)}\Z"
    try:
        matches = re.match(message, _MESSAGE, re.IGNORECASE) and re.match(module, _MODULE)
    except re.error:
        return None  # pytest itself refuses to start.
    category_matches = not category or category.rpartition(".")[2] in _CATEGORIES
    return (action or "default") if matches and category_matches and line in ("", "0") else None
