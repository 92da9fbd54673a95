"""Verdict, score, profiles, gates, baselines and comparisons."""
