"""The rules that the engine applies itself."""

from reactlint.authoring.rule import Rule
from reactlint.base.findings import UNREADABLE

UNREADABLE_SOURCE = Rule(
    UNREADABLE,
    "unreadable-source",
    "error",
    """Checks for a file or function that reactlint needed to analyse, but could not read.

    ## Why is this bad?
    Code that reactlint cannot read has not been checked. So this rule cannot be switched off, and
    its findings cannot go in a baseline. The other functions of the file are still checked and
    fixed.

    The cause may be bad syntax, a wrong encoding, binary content, a file that cannot be opened, or
    a limit on size or nesting.

    ## Example
    ```python
    async def test_kiln(kiln):
        await asyncio.sleep(0.5
    ```

    ## Use instead
    ```python
    async def test_kiln(kiln):
        await asyncio.wait_for(kiln.ready(), 5)
    ```

    The parser also rejects a few kinds of valid Python. To accept that the function is not checked,
    put `# reactlint: ignore[unreadable-source]` on the statement. `ALL` or a prefix is not enough.

    ## What is not reported
    - Bad syntax in a statement that no rule needs. reactlint is not a syntax checker.
    """,
)

UNUSED_SUPPRESSION = Rule(
    "RL901",
    "unused-suppression",
    "warning",
    """Checks for a `# reactlint:` comment that suppresses nothing, or names no known rule.

    ## Why is this bad?
    An outdated comment hides the next real finding on its line. A misspelt one has no effect.

    ## Example
    ```python
    def test_kiln(kiln):
        assert kiln.hot  # reactlint: ignore[sleep-as-wait]
    ```

    ## Use instead
    ```python
    def test_kiln(kiln):
        assert kiln.hot
    ```

    ## What is not reported
    - A comment about a rule that did not run, or about RL900.
    - A comment in code that could not be read.
    - A `# noqa` comment.
    """,
)
