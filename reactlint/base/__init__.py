"""Errors, findings, files and remembered answers. It imports nothing else of reactlint."""
