"""The built-in rules. Each is one module, and is found by listing this package."""
