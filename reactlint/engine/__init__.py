"""Apply the rules to one source."""
