"""Keeps text from a skill or transcript inert in a terminal, Markdown, Mermaid and DOT."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

# Controls, invisible formatting (bidi overrides, tag characters), surrogates and line separators.
_INVISIBLE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
# Persian, the Indic scripts and emoji are spelt with these.
_JOINERS = "\u200c\u200d"
# GitHub links mentions, references and addresses after it has undone backslash escapes.
_AUTOLINK = r"(?i)(?<=@)(?=\w)|(?<=#)(?=\d)|(?<=gh-)(?=\d)|(?<=:)(?=//)|(?<=www)(?=\.)"
_WORD_JOINER = "&#8288;"


def visible(text: str) -> str:
    """One line of text, with every character that would act or hide spelt out."""
    if text.isprintable():
        return text
    return "".join(map(_visible_character, text))


def _visible_character(character: str) -> str:
    if character in "\t\n":
        return " "
    if character in _JOINERS or unicodedata.category(character) not in _INVISIBLE:
        return character
    return character.encode("unicode_escape").decode("ascii")


def terminal(text: str) -> str:
    """One line that neither a terminal nor a CI runner's log reader will obey.

    Rich markup is left alone: print the result with `markup=False`, or without rich.
    """
    text = visible(text).replace("##[", "##\\[").replace("##vso[", "##vso\\[")
    return text.replace("::", ":\\:", 1) if text.lstrip().startswith("::") else text


def diff_for_terminal(diff: str) -> str:
    """The diff with its control characters spelt out, so that a terminal does not obey them."""
    return "\n".join(visible(line.expandtabs()) for line in diff.replace("\r\n", "\n").split("\n"))


def split_code(text: str) -> Iterator[tuple[str, bool]]:
    """The pieces of a message, each with whether it stood between single backticks."""
    for index, piece in enumerate(re.split(r"(?<!`)`([^`]+)`(?!`)", text)):
        if piece:
            yield piece, index % 2 == 1


def markdown(text: str, *, table: bool = False) -> str:
    """The text as inline Markdown with no link, tag, mention or emphasis. `Code` stays code."""
    pieces = (
        markdown_code(piece, table=table) if is_code else _markdown_words(piece)
        for piece, is_code in split_code(visible(text).strip())
    )
    # At the start of a line these would open a list, a heading or a rule.
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=#]))", r"\1\\", "".join(pieces))


def _markdown_words(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", text)
    return re.sub(_AUTOLINK, _WORD_JOINER, escaped)


def markdown_code(text: str, *, table: bool = False) -> str:
    """A code span that its content cannot close. In a table, a bare pipe would end the cell."""
    text = visible(text) or " "
    if table:
        text = text.replace("|", "\\|")
    fence = "`" * (_longest_backtick_run(text) + 1)
    pad = " " if "`" in (text[0], text[-1]) else ""
    return f"{fence}{pad}{text}{pad}{fence}"


def markdown_block(lines: Iterable[str], language: str = "text") -> str:
    """A fenced block that its content cannot close."""
    body = "\n".join(visible(line.expandtabs(4)) for line in lines)
    fence = "`" * max(3, _longest_backtick_run(body) + 1)
    return f"{fence}{language}\n{body}\n{fence}"


def _longest_backtick_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def mermaid(text: str) -> str:
    """The text, escaped for the inside of a double-quoted Mermaid label."""
    unsafe = r"(?!: )[^\w ,.'?!/()=+…—–-]"
    return re.sub(unsafe, lambda match: f"#{ord(match[0])};", visible(text)) or " "


def dot(text: str) -> str:
    """The text, escaped for the inside of a double-quoted Graphviz label."""
    return visible(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
