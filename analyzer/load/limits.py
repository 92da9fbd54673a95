"""The most that we will read. Each is well above real use; past one, the input is refused."""

from ..errors import InputError

_MB = 1024 * 1024

MAX_FILE_BYTES = 4 * _MB
"""A skill's main file, or one file that it loads or runs."""
MAX_NESTING = 100
"""Lists, quotes and tags in Markdown, and collections in frontmatter."""
MAX_BUNDLED_FILES = 500
"""The files that are followed from one skill."""
MAX_FRONTMATTER_VALUES = 100_000
"""Counted with every YAML alias expanded."""
MAX_ARCHIVE_BYTES = 256 * _MB
"""An archive, both as stored and as its members would expand."""
MAX_ARCHIVE_MEMBERS = 10_000


def size_text(size: int) -> str:
    return f"{size // _MB} MB"


def too_large(path: str) -> InputError:
    return InputError(path, f"is larger than the file size limit of {size_text(MAX_FILE_BYTES)}")
