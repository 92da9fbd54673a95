"""Values that the run needs and nothing supplies."""
