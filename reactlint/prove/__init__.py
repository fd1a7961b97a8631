"""Experiments that run a project's tests, to settle what the source cannot show."""
