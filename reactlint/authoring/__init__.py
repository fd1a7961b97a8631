"""What a rule is built from: its definition, its screen and its edits."""
