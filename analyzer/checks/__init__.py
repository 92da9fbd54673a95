"""One small function for each rule. Checks query facts and the graph, never raw text."""
