"""RL5: lost failures."""
