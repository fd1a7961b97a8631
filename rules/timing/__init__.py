"""RL2: rules on sleeps, polls, deadlines and clocks."""
