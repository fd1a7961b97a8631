"""The cures for sleeps: which one fits, how it is written, and how it is verified."""
