"""Shell: `parser` finds its commands, and `reader` turns them into facts."""
