"""Finding skills, decoding them, and reading their frontmatter and configuration."""
