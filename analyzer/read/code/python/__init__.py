"""Python: `parser` lists its statements, and `reader` turns them into facts."""
