"""Tells from its shape alone whether some text could be a shell command."""

import re

from .vocabulary import listed

_COMMAND_LINE = (
    r"\s*(?:\$ |#.*\n\s*)*(?:[A-Z_]+=\S+ )*(?:[A-Z_]+=[\"$]|\w+=(?:\$\(|\d+\s*[\n;])|\[\[? [-!\"$]|"
    r"(?!f\")(?:[a-z.~]|\"?\$)[\w./~${}\"-]*(?: +[\w\"'$<.~/{\[-]|\s*$))"
)
_HAS_OPTIONS = r"[a-z][\w-]+ (?:[\w:./-]+ ){0,3}(?:--?[a-z]|\.$|\./)"
_PROGRAM = r"\s*(?:\$ )?(?:[A-Z_]+=\S* )*(?:\w+=\"?\$\()?(?:\./)?([\w.-]+) +\S"
_PAGE = r"\S+\.(?:md|json|ya?ml|txt|html|csv)(?:\s|$)"
_LABELLED_VALUE = r"[a-z]+(?: [a-z]+){0,2}: "


def may_be_command(code: str) -> bool:
    is_data = re.match(_PAGE, code) or re.match(_LABELLED_VALUE, code)
    return starts_with_tool(code) or (not is_data and bool(re.match(_COMMAND_LINE, code[:400])))


def is_plainly_command(code: str) -> bool:
    return starts_with_tool(code) or bool(re.match(_HAS_OPTIONS, code[:200]))


def is_whole_command(word: str) -> bool:
    """Whether the word is a command that needs no argument, such as `pytest` or `make`."""
    return word in listed("commands", "verdicts") or word in listed("commands", "clipboard")


def starts_with_tool(code: str) -> bool:
    start = re.match(_PROGRAM, code[:200])
    return start is not None and start[1] in listed("commands", "tools")
