"""Names the thing that a sentence assumes or tests, so that a test can be matched to it."""

import re
from functools import cache

from ...code.vocabulary import is_secret
from ...wordlists import entries, word_lists
from ..clauses import Clause, Statement, tags_of, wording
from ..facts import Assumes, AssumptionKind
from ..lexicon import content_words, lexicon
from ..passage import shorten
from ..phrases import texts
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
_OPENING = 6


def secret_in(text: str) -> str | None:
    """The first variable that holds a credential, such as `TIDE_API_KEY`."""
    return next(filter(is_secret, VARIABLE.findall(text)), None) if "_" in text else None


def is_brand(statement: Statement, token: Token) -> bool:
    """A product's name: a known one, or a word with a capital that its place does not explain."""
    text = statement.sentence.text
    written = text[token.start : token.end]
    if not written[:1].isupper() or token.text in _unnaming() or token.kind != "WORD":
        return False
    if not token.tags.isdisjoint(("hosted", "server-product", "desktop-app", "provider")):
        return True
    follows_word = text[max(token.start - 2, 0) : token.start].rstrip().isalpha()
    is_coined = not (written[1:].islower() or written.isupper())
    return (follows_word or is_coined) and not written.isupper() and token.tags.isdisjoint(_COMMON)


def is_named(statement: Statement) -> bool:
    """Whether a sentence is about a particular product or variable."""
    tokens = statement.tokens[:60]
    if statement.has("secret", "provider") or VARIABLE.search(statement.sentence.text):
        return True
    return any(is_brand(statement, token) for token in tokens)


def is_optional(statement: Statement) -> bool:
    """ "Optional", "if available", but not "default credentials", which are a login."""
    tokens = statement.tokens
    return statement.has("if-present", "or-not", "nice-to-have") or any(
        "default" in token.tags and texts(tokens, index + 1, index + 2) != ["credentials"]
        for index, token in enumerate(tokens)
    )


def is_means(clause: Clause, index: int, reach: int = 6) -> bool:
    """Whether "with", "via" or the like comes shortly before a token."""
    return "by-means" in tags_of(clause.tokens[max(index - reach, 0) : index])


def opens_skill(statement: Statement) -> bool:
    """In the first blocks, where no step can have supplied anything yet."""
    return statement.sentence.block.index < _OPENING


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


def is_step(statement: Statement) -> bool:
    block = statement.sentence.block
    return opens_skill(statement) or "procedure" in block.topics or block.marker[:1].isdigit()
