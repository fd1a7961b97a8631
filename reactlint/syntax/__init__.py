"""From source text to statements, which libcst parses one at a time when they are needed."""
