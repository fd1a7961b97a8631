"""The rules that the engine applies itself."""

from reactlint.authoring.rule import Rule
from reactlint.base.findings import UNREADABLE

UNREADABLE_SOURCE = Rule(
    UNREADABLE,
    "unreadable-source",
    "error",
    """A file or function that had to be analysed and could not be.

    Code that reactlint cannot read is code that it has not checked, so this cannot be deselected
    or put in a baseline. The causes are bad syntax, a wrong encoding, binary content, a file that
    cannot be opened, and the limits on size and nesting. The other functions of the file are still
    checked and fixed.

    The parser refuses a little valid Python. `# reactlint: ignore[unreadable-source]` on such a
    statement accepts that its function is not checked; `ALL` or a prefix does not.

    ## Flagged
    ```python
    async def test_kiln(kiln):
        await asyncio.sleep(0.5
    ```

    ## Instead
    ```python
    async def test_kiln(kiln):
        await asyncio.wait_for(kiln.ready(), 5)
    ```

    ## Left alone
    Bad syntax in a statement that no rule needs: reactlint is no syntax checker.
    """,
)

UNUSED_SUPPRESSION = Rule(
    "RL901",
    "unused-suppression",
    "warning",
    """A `# reactlint:` comment that suppresses nothing or names no known rule.

    A stale comment hides the next real fault on its line, and a misspelt one hides nothing.

    ## Flagged
    ```python
    def test_kiln(kiln):
        assert kiln.hot  # reactlint: ignore[sleep-as-wait]
    ```

    ## Instead
    ```python
    def test_kiln(kiln):
        assert kiln.hot
    ```

    ## Left alone
    Comments about rules that did not run, about RL900 or in unread code, and `# noqa` comments.
    """,
)
