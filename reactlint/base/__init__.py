"""Provides errors, findings, files and memoised queries. It imports nothing else of reactlint."""
