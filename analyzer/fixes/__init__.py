"""Small edits that remove findings, each tried on a copy in memory. Nothing here writes a file."""
