"""What a test does after a statement, also once the helper that holds it has returned."""

from reactlint.api import Statement, flow, in_cleanup, is_test, references


def sequel(statement: Statement) -> list[Statement]:
    """Without cleanup. The callers are those in the same module."""
    uses = () if is_test(statement.scope) else references(statement.scope)
    starts = (statement, *(use.statement for use in uses))
    return [line for start in starts for line in flow.after(start) if not in_cleanup(line)]
