"""The delegation brief: what a caller must supply, allow and expect."""
