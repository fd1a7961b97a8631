"""Splits source text into statements, which libcst parses one at a time when they are needed."""
