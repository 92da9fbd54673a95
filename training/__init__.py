"""Trains and measures the tagger. It is not installed with the product."""
