"""RL3: bridges from a stream to a value."""
