"""`prove --flakes`: find the tests that fail under a delay, or at times without one."""
