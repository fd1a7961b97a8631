"""RL4: consistency and recovery."""
