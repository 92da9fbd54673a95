"""What a skill takes for granted, and what it tests for first."""
