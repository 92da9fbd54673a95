"""Failures that leave the result looking complete."""
