"""Names the thing that a sentence assumes or tests, so that a test can be matched to it."""

import re
from functools import cache

from ...wordlists import entries, word_lists
from ..clauses import Statement, wording
from ..facts import Assumes, AssumptionKind
from ..lexicon import content_words, lexicon
from ..passage import shorten
from ..tokens import Token

VARIABLE = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b")
_COMMON = (
    "credential",
    "signed-in",
    "service",
    "running",
    "available",
    "person",
    "failure",
    "lack",
)
MCP_TOOL = re.compile(r"\bmcp__([\w-]+?)__\w+")


def proper_names(statement: Statement, tokens: list[Token]) -> frozenset[str]:
    """Whose thing it is: "linear" for the Linear server, `mcp__linear__list` or `LINEAR_KEY`."""
    text = statement.sentence.text
    found: set[str] = set()
    for token in tokens[:60]:
        if tool := MCP_TOOL.match(token.text):
            found.update(re.split(r"[_-]", tool[1]))
        elif token.text.startswith("]("):
            continue
        elif text.startswith("~~", token.start - 1):  # a connector
            found.add(token.text.strip("~"))
        elif "code" in token.tags or "secret" in token.tags:
            found.update(re.findall(r"[a-z0-9]+", token.text)[:1])
        elif (
            token.kind == "WORD" and text[token.start].isupper() and token.tags.isdisjoint(_COMMON)
        ):
            found.update(content_words(token.text))
    return frozenset(map(vendor, found - _unnaming()))


def vendor(word: str) -> str:
    """The name behind a command: `gh` signs in to GitHub."""
    return str(word_lists("words/context.toml")["vendors"].get(word, word))


@cache
def _unnaming() -> frozenset[str]:
    return lexicon().filler.union(entries(word_lists("words/common.toml")["reading"]["unnaming"]))


def quoted(statement: Statement, tokens: list[Token]) -> str:
    return f'"{shorten(wording(statement.sentence, tokens), 60)}"'


def around(tokens: list[Token], index: int) -> list[Token]:
    """A few words on each side of a token, with no loose end."""
    start = max(index - 4, 0)
    start = next(
        (i for i in range(index, start - 1, -1) if tokens[i].text in ("the", "what")), start
    )
    near = tokens[start : index + 6]
    while len(near) > 1 and ("joining" in near[-1].tags or near[-1].text in ("the", "a", "an")):
        near = near[:-1]
    return near


def assumed(
    statement: Statement,
    kind: AssumptionKind,
    name: str,
    *,
    owners: frozenset[str] = frozenset(),
    listed: bool = False,
    doubtful: bool = False,
) -> Assumes:
    sentence = statement.sentence
    return Assumes(
        at=sentence.at,
        block=sentence.block,
        kind=kind,
        name=name,
        words=content_words(name) | set(VARIABLE.findall(sentence.text)),
        owners=owners,
        listed=listed,
        doubtful=doubtful,
    )
