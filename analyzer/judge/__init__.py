"""Profiles, verdict, score and suggested fixes."""
