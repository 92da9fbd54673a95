"""The phase graph, and the passes that answer questions about it."""
