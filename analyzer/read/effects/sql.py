"""What SQL changes, in a fence or handed to a database client."""

import re
from collections.abc import Iterator

from ..document import Document, Role
from .facts import Changes, EffectKind, as_code, words

_STATEMENTS: dict[EffectKind, str] = {
    "deletes": r"DROP (?:TABLE|DATABASE|SCHEMA|VIEW)|TRUNCATE|DELETE FROM|ALTER TABLE \S+ DROP",
    "writes": r"INSERT INTO|UPDATE \S+ SET|(?:ALTER|CREATE) TABLE",
}


def sql_effect(text: str) -> EffectKind | None:
    """The worst effect of any SQL statement in the text, or None."""
    text = " ".join(re.sub(r"(?m)(?:^|\s)--(?:\s.*)?$", "", text).split())
    starts = r"""(?i)(?:^|[;"'=] ?|<<\S+ |-\w+ )"""
    return next((k for k, p in _STATEMENTS.items() if re.search(rf"{starts}(?:{p})\b", text)), None)


def read_sql_effects(document: Document) -> Iterator[Changes]:
    """The changes made by the fences that a step holds. Elsewhere SQL is a sample."""
    for snippet in document.snippets:
        block, text = snippet.block, snippet.text
        is_fed = "<<" in text and not words("programs", "databases").isdisjoint(text.split())
        is_step = block.language == "sql" and block.role is Role.INSTRUCTION and snippet.step
        if (is_step or (is_fed and snippet.runs)) and (kind := sql_effect(text)):
            yield Changes(at=snippet.at, block=block, kind=kind, subject=as_code(text))
