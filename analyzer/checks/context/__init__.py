"""What a person's sitting has and a fresh run lacks."""
