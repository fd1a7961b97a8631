"""RL1: checks that never happen."""
