"""RL3: rules on how a test waits for a stream, and on waits that block the event loop."""
