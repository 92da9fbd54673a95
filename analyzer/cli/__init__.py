"""The command line. Argument handling only."""
