"""Where a file stands: its project, its settings and its pytest configuration."""
