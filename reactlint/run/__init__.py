"""Runs the linter over many files: discovery, cache, workers, baseline, changes and fixes."""
