"""Cuts an author's words down to a short quotation for a message."""

import re

_LOOSE_MARK = re.compile(r" (?=[,.:;?!)](?: |$))|(?<=\() ")


def tidy(text: str) -> str:
    """Closes the gaps that line breaks and blanked markup leave."""
    return _LOOSE_MARK.sub("", " ".join(text.split()))


def shorten(text: str, width: int = 90) -> str:
    """The text on one line, cut between words, with any inline code closed again."""
    text = tidy(text[: width * 4].replace("**", "")).strip(" :,|").rstrip(".")
    if len(text) > width:
        text = text[:width].rsplit(" ", 1)[0].rstrip(" ,;:") + "…"
    return text + "`" if text.count("`") % 2 else text
