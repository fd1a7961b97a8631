"""What a test does after a statement, also once the helper that holds it has returned."""

from itertools import islice

from reactlint.api import Statement, flow, in_cleanup, is_test

_MAX_CALLERS = 10


def sequel(statement: Statement) -> list[Statement]:
    """Without cleanup. The callers are those in the same module."""
    function, later = statement.scope, list(flow.after(statement))
    if (home := function.parent) and not is_test(function):
        path = f"self.{function.name}" if home.is_class else function.name
        for use in islice(flow.uses_of(path, home), _MAX_CALLERS):
            later += flow.after(use.statement)
    return [line for line in later if not in_cleanup(line)]
