"""The guesses from names that only these rules make."""

from reactlint.api import vocabulary

FAILURES = vocabulary.Words("error errors exception exceptions failure failures")
