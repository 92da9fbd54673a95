"""What a skill takes from its caller, and what it does without."""
