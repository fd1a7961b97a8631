"""`prove --checks`: find the checks that never run, and those that cannot fail."""
