"""Find a file's project, settings, pytest configuration and Python environment."""
