"""RL4: rules on eventual consistency, teardown and recovery."""
