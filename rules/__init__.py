"""The built-in rules: one module each, found by listing this package."""
