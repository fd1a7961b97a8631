"""Experiments on sleeps, under the project's own pytest."""
