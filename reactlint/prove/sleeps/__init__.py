"""The experiments that show which sleeps the tests depend on, and the rewrites of those."""
