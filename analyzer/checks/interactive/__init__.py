"""Points where the run needs a person."""
