"""Python, and JavaScript once translated: `parser` lists statements, `reader` makes facts."""
