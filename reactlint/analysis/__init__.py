"""Works out what test code does: its flow, assertions, waits, tasks and streams."""
