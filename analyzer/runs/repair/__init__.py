"""Edits to a skill that its recorded runs give evidence for."""
