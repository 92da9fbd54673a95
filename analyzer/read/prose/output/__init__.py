"""The shape of a result, and what lets it drift."""
