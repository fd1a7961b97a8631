"""RL2: time."""
