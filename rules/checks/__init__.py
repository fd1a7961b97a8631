"""RL1: rules on checks that never run, or cannot fail."""
