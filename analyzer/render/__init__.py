"""Reports as terminal text, JSON, SARIF, Markdown and HTML."""
