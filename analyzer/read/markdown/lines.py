"""Tells a line of prose from a command, a tree or data, where Markdown calls them all code."""

import re

from .inline import without_markup

LIST_MARKER = re.compile(r"[ \t]*+(?:(?:[-*+•□☐]|\d{1,3}(?:\.\d+)*[.)]|[a-z][.)])[ \t]++)?")
_CITED = re.compile(r'`[^`]*`|"[^"]*"(?!:)')
_SYNTAX = re.compile(
    r"""^[$#/|{}<@.~%]|^"|^[\w-]+=|^(?:import|from|def|class|const|let|var)\b
      | [─-╿] | \ (?:=|&&|\|\|)\  | [{;\\]$ | ;\ (?:do|then)$ | \w\(.?\) | \S\ \ +\#\ """,
    re.X,
)
_COMMAND = re.compile(r"\$ |\./|[a-z][\w.-]*+(?: [\w:./-]++){0,3}? (?:--?[a-zA-Z]|[.~]*/\w|\$)")
_WORD = re.compile(r"""(?<!\S)[("\[]?[^\W\d_]++(?:['-][^\W\d_]++)*+[)"\].,:;?!]*+(?!\S)""")
_LINKING_WORD = re.compile(r"\b(?:the|an?|to|for|of|is|are|if|and|with|it|not|users?)\b(?![-./])")


def is_command(line: str) -> bool:
    """Whether a line is plainly a program with options or paths."""
    found = _COMMAND.match(line)
    return found is not None and not _LINKING_WORD.search(found[0])


def is_prose(line: str) -> bool:
    """Whether a line is a few words of a sentence or of a list item."""
    marker = LIST_MARKER.match(line)
    is_item = bool(marker and marker[0].strip())
    text = line[marker.end() if marker else 0 :].rstrip()
    if " " not in text or text[0] in "#{}|$│├└" or is_command(text):
        return False
    text = _CITED.sub("It", without_markup(text).plain).strip()
    if _SYNTAX.search(text):
        return False
    words = len(_WORD.findall(text))
    if words < (2 if is_item or text.endswith((".", "?", "!")) else 3):
        return False
    # A command is in lower case too, but has none of the small words that hold a sentence together.
    is_worded = is_item or not text[0].islower() or bool(_LINKING_WORD.search(text))
    return is_worded and words * 2 > len(text.split())
