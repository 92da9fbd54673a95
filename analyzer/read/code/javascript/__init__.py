"""JavaScript and TypeScript, translated to Python's tree so that one set of readers serves both."""

NAMES = ("javascript", "js", "mjs", "cjs", "node", "typescript", "ts", "mts", "cts")
"""What a fence or a file's suffix may call them."""
