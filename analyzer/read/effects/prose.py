"""The effects that sentences order, and the variables, programs and tools that they name."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ..document import Document, Sentence
from ..prose.clauses import Clause, parse
from ..prose.tokens import Token
from ..shorten import shorten
from ..wordlists import WORD, entries, word_lists
from .facts import Changes, EffectKind, Requires, words

_SUFFIXES = "md|jsonl?|ya?ml|txt|html|csv|toml|log|xml|svg|png|pdf|py|[jt]sx?|sh"
_PATH = rf"[\w.~/${{}}<>\[\]*@ -]{{0,200}}[\w}}>\]*](?:\.(?:{_SUFFIXES})|/)"
_TOOL = r"\b(?:mcp__[\w-]{1,80}__[\w-]*[a-zA-Z0-9]|WebFetch|WebSearch)\b"
_VARIABLE = r"\b[A-Z][A-Z0-9]{0,40}(?:_[A-Z0-9]{1,40}){1,8}\b"
_ENVIRONMENT = r"(?i)\benv(?:ironment)?[ -]var|\b(?:in|from) (?:the|your) (?:shell|environment)\b"
_DENIAL = r"(?i)\b(?:never|no|not|don't|avoid)\b(?! (?:set|found|installed|present))"


class _Order(NamedTuple):
    kind: EffectKind
    verbs: tuple[str, ...]
    objects: tuple[str, ...]
    commands: tuple[str, ...]
    within: int = 9
    """How many words after the verb may hold the object."""
    alone: bool = False
    """The verb needs no object in a run of orders: "commit and push"."""


@cache
def _orders() -> list[_Order]:
    lists = ("verbs", "objects", "commands")
    return [
        _Order(**row | {key: tuple(entries(row.get(key, ""))) for key in lists})
        for row in word_lists("effects.toml")["prose"]
    ]


def read_prose_effects(document: Document) -> Iterator[Changes | Requires]:
    cues = words("words", "writes").union(*(order.verbs for order in _orders()))
    for block in document.instructions():
        for sentence in () if block.kind in ("code", "comment") else block.sentences:
            yield from _requirements(sentence)
            if block.kind == "paragraph" and cues.intersection(WORD.findall(sentence.text.lower())):
                yield from _effects(sentence)


def _requirements(sentence: Sentence) -> Iterator[Requires]:
    text, at, block = sentence.text, sentence.at, sentence.block
    listed = "prerequisites" in block.topics
    if not (listed or "_" in text or "Web" in text) or re.search(_DENIAL, text):
        return
    for name in re.findall(_TOOL, text):
        yield Requires(at=at, block=block, kind="tool", name=name)
    if re.search(_ENVIRONMENT, text):
        for name in re.findall(_VARIABLE, text):
            yield Requires(at=at, block=block, kind="variable", name=name)
    for name in re.findall(r"`([a-z0-9]+)`", text) if listed else ():
        if name in words("programs", "known"):
            yield Requires(at=at, block=block, kind="program", name=name)


def _effects(sentence: Sentence) -> Iterator[Changes]:
    if sentence.text.rstrip().endswith("?"):
        return
    clauses = parse(sentence).clauses
    links = {clause.link for clause in clauses}
    ours = True  # a negation or another actor reaches the verbs that are coordinated with its own
    for clause in clauses:
        ours = ours or (clause.link in ("STOP", "COLON") and not _forbids(clauses[0]))
        if clause.marker and not clause.ordered:
            continue
        tokens = [token for token in clause.tokens if token.text not in words("words", "openers")]
        tokens = tokens[bool(clause.marker) :]
        found = _effect(tokens, sentence, in_a_run="AND" in links or len(clauses) == 1)
        if _forbids(clause) or (not found and clause.action and not clause.ordered):
            ours = False
        if found and ours:
            kind, path, commands = found
            # One word, such as "push", says little without its sentence.
            said = clause.text if len(clause.tokens) > 1 else sentence.text
            yield Changes(
                at=clause.at,
                block=sentence.block,
                condition=clause.condition,
                kind=kind,
                subject=f"`{path}`" if path else f'"{shorten(said, 80)}"',
                path=path,
                commands=commands,
            )


def _forbids(clause: Clause) -> bool:
    return not clause.marker and any(token.kind == "NOT" for token in clause.tokens[:3])


def _effect(
    tokens: list[Token], sentence: Sentence, in_a_run: bool
) -> tuple[EffectKind, str | None, tuple[str, ...]] | None:
    """The kind, path and commands of the effect that a clause's words order, if any."""
    if not tokens:
        return None
    verb, rest = tokens[0].text, tokens[1:14]
    if verb in words("words", "writes") and (path := _written_path(rest, sentence)):
        return "writes", path, ()
    for order in _orders():
        if verb not in order.verbs:
            continue
        names_object = any(token.text in order.objects for token in rest[: order.within])
        if names_object or (order.alone and in_a_run and not rest):
            return order.kind, None, order.commands
    return None


def _written_path(tokens: list[Token], sentence: Sentence) -> str | None:
    """The path that a verb of writing has as its target, or None if it is only a source."""
    is_source = False
    for token in tokens:
        text = sentence.text[token.start : token.end].strip("`")
        if token.text in ("to", "into", "as", "at"):
            is_source = False
        elif token.text in words("words", "sources"):
            is_source = True
        elif re.fullmatch(_PATH, text) and " " not in re.sub(r"[<{\[][\w -]*", "", text):
            is_name = sentence.text[token.start] != "`" and text.endswith(".js")  # Node.js
            return None if is_source or is_name else text
    return None
