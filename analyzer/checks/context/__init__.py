"""What a person's session has and a fresh run lacks."""
