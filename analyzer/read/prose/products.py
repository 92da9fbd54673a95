"""Names the thing that a sentence assumes or tests, so that a test can be matched to it."""

import re
from functools import cache

from ..code.vocabulary import is_secret
from ..wordlists import entries, word_lists
from .clauses import Statement
from .lexicon import content_words, lexicon
from .tokens import Token

VARIABLE = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b")
MCP_TOOL = re.compile(r"\bmcp__([\w-]+?)__\w+")
_KIND_WORDS = ("credential", "service", "server")


def secret_in(text: str) -> str | None:
    """The first variable that holds a credential, such as `TIDE_API_KEY`."""
    return next(filter(is_secret, VARIABLE.findall(text)), None)


def owners_in(statement: Statement) -> frozenset[str]:
    """The products that a sentence names: "linear" for `mcp__linear__list` or `LINEAR_KEY`."""
    text, tokens = statement.sentence.plain, statement.tokens[:60]
    found: set[str] = set()
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if tool := MCP_TOOL.match(token.text):
            found.update(re.split(r"[_-]", tool[1]))
        elif "code" in token.tags and following and following.text == "mcp":
            found.update(re.split(r"[_-]", token.text))
        elif "code" in token.tags or "_" in token.text:
            found.update(re.findall(r"[a-z0-9]+", token.text)[:1])
        elif _is_name(token, following, text, is_first=token is tokens[0]):
            found.update(content_words(token.text))
    return frozenset(map(vendor, found - _generic_words()))


def _is_name(token: Token, following: Token | None, text: str, is_first: bool) -> bool:
    """Whether a word is capitalised as a name. A first word counts only before, say, "token"."""
    written = text[token.start : token.end]
    if token.kind != "WORD" or not written[:1].isupper() or token.tags:
        return False
    if not is_first or not written[1:].islower():
        return True
    return following is not None and (
        following.text in ("cli", "api") or not following.tags.isdisjoint(_KIND_WORDS)
    )


def vendor(word: str) -> str:
    """The vendor behind a command, such as GitHub for `gh`, or else the word itself."""
    return str(word_lists("words.toml")["vendors"].get(word, word))


@cache
def _generic_words() -> frozenset[str]:
    return lexicon().filler.union(entries(word_lists("words.toml")["reading"]["unnaming"]))
