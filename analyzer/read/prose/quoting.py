"""A fact in its author's words, short enough for a report."""

import re

from ..document import Block
from ..facts import Fact
from ..shorten import shorten
from .facts import Asks, Needs, Shapes
from .lexicon import content_words

_MOST_PARTS = 6
_QUOTE_WIDTH = 160


def quoted(text: str) -> str:
    return '"' + text.replace('"', "'") + '"'


def is_quoted(words: str) -> bool:
    return words.startswith('"')


def as_aside(condition: str | None, subject: str) -> str:
    """A condition in brackets, to follow a quotation. Empty if the quotation states it."""
    condition = shorten(condition or "", 60)
    if condition.lower().rstrip("…") in subject.lower():
        return ""
    is_clause = re.match(r"(?i)(?:if|when|unless|only|on|for|with|without)\b.", condition)
    return f" ({condition})" if is_clause else " (on some runs)"


def opening_words(block: Block) -> str:
    return shorten(block.sentences[0].text if block.sentences else block.text, 60)


def input_name(need: Needs) -> str:
    """An input's name, or its sentence where the name is no more than "its input"."""
    is_telling = content_words(need.name) - content_words("its input")
    return need.name.replace("`", "") if is_telling else shorten(need.at.text, 70)


def question_of(ask: Asks) -> str:
    """The question itself where it is quoted, or else the order to ask it."""
    return ask.subject if ask.subject.endswith("?") else max(in_full(ask), ask.subject, key=len)


def says_what_is_asked(words: str) -> bool:
    """Whether a quoted question is full enough to be answered ahead of the run."""
    return bool(re.search(r"(?i)\w\?|\bask \w+ \w+ \w", words))


def in_full(fact: Fact) -> str:
    """A fact's words, with the list that completes them."""
    words = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", fact.at.text[:600])
    words = shorten(words.removeprefix("[ ] "), 600).replace('"', "'")
    if parts := "; ".join(_label(item) for item in _listed_under(fact)):
        return shorten(f"{words}: {parts}", _QUOTE_WIDTH).replace('"', "'")
    if len(words) <= _QUOTE_WIDTH:
        return words
    # A long sentence often makes its point last: "... without the user's approval".
    end = words[-_QUOTE_WIDTH // 2 :].partition(" ")[2]
    return f"{shorten(words, _QUOTE_WIDTH // 2)} {'`' * (end.count('`') % 2)}{end}"


def _listed_under(fact: Fact) -> list[Block]:
    block = fact.block
    ends_block = block.at.source is fact.at.source and block.at.end - fact.at.end < 40
    introduces = ends_block and block.text.rstrip("* ").endswith(":")
    return [child for child in block.children[:8] if child.marker] if introduces else []


def _label(item: Block) -> str:
    """A list item's bold lead-in, its first question, or else its opening words."""
    lead = re.match(r"\*\*([^*]{1,60})\*\*|[^?]{1,70}\?", item.text)
    return shorten((lead[1] or lead[0]) if lead else item.text, 70)


def describe_shape(shape: Shapes) -> str:
    block = shape.block
    text = block.text[:4000]
    if block.kind == "code" and shape.form == "json":
        keys = _listing([f"`{key}`" for key in _top_keys(text, block.language)])
        return f"{block.language.upper()} with {keys}" if keys else shape.subject
    if block.kind == "code":
        headings = re.findall(r"(?m)^[ \t]*#{1,3} +(\S.*)", text)
        parts = _listing([shorten(heading, 30) for heading in headings[len(headings) > 2 :]])
        return f"{shape.subject}, with the sections {parts}" if len(headings) > 2 else shape.subject
    if shape.at == block.section.at:
        return shape.subject
    items = _listing([shorten(child.text, 30) for child in block.children[:12] if child.marker])
    return quoted(f"{shape.subject}: {items}" if items else shape.subject)


def _top_keys(text: str, language: str) -> list[str]:
    if not language.startswith("json"):
        return re.findall(r"(?m)^([\w-]{1,40}):", text)
    keys, depth = [], 0
    for token in re.finditer(r'"([^"\n]{0,200})"(\s{0,9}:)?|[{}]', text):
        depth += (token[0] == "{") - (token[0] == "}")
        if token[2] and depth == 1:
            keys.append(token[1])
    return keys


def _listing(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    more = f" and {len(names) - _MOST_PARTS} more" if len(names) > _MOST_PARTS else ""
    return ", ".join(names[:_MOST_PARTS]) + more
