"""What a skill does when something fails, and whether it says so."""
