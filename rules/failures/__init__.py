"""RL5: rules on failures that are swallowed, ignored or hidden."""
