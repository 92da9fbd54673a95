"""Turns a sentence into classed and tagged tokens, by the lists in `grammars/words.toml`."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ..wordlists import NO_TAGS
from .lexicon import is_ask_tool, lexicon

# What is skipped before a token, and the token: a word, code, a quotation, a mark or a name.
_TOKEN = re.compile(
    r"""([\ *]*+) (
        [a-z0-9]++(?:['_-][a-z0-9]++)*+(?![\w=]|[.:][\w/]|/(?![a-z]{2,}+(?![\w./-])))
      | `[^`]++` | \$\{[^}]{1,200}+\} | <[a-z][\w\ -]{0,40}+>
      | "[^"]{1,600}+"
      | e\.g\. | i\.e\. | (?<=\ )--?(?=\ ) | [-=]> | (?<=[a-z])/
      | (?:--|(?<!\S)-(?=[a-z]\b)|[$/@~.\#]/?)?\w[\w'-]*+(?:[./:=]++[\w-]++)*+
      | .
    )""",
    re.X | re.S,
)
_WORD = re.compile(r"n/a|[a-z0-9]+(?:['_-][a-z0-9]+)*")
_MARKS = {
    **dict.fromkeys([":", "|", "—", "–", "→", "-", "--", "->", "=>"], "COLON"),
    **dict.fromkeys(";?.", "STOP"),
    ",": "COMMA",
    "+": "AND",
    "=": "COLON",
    "(": "OPEN",
    ")": "CLOSE",
}
# A flag, or a setting such as `mode:batch` or `CI=true`, with nothing around it.
_FLAG = re.compile(r"--?[a-z][\w-]*(?:[= ][\w<>-]+)?|\$?[a-z_]\w*(?:=|: ?)[\w-]+|\$ci")
_TAG = re.compile(
    r'^<[a-z][\w-]*(?: if="(?P<condition>[^"]{1,300})"| [\w-]+="[^"]{0,300}"){0,4}>'
    r"|</[\w-]+>"
)
_ASKING = ("what", "which", "who", "how", "why", "where", "is", "are", "do", "does", "ask")
_FRESH_STARTS = frozenset({"ask", "if", "wait", "await", "stop", "never"})
_AFTER_NOUNS = frozenset({"must", "should", "shall", "cannot"})
_LONGEST_PHRASE = 6
_Tags = frozenset[str]
_CODE, _QUOTE = frozenset({"code"}), frozenset({"quote"})


@dataclass(slots=True, eq=False)
class Token:
    text: str
    """In lower case."""
    start: int
    end: int
    kind: str
    """Its terminal in the grammar."""
    tags: frozenset[str]
    """The `[words]` lists that hold a phrase starting here, or `code`, `quote` and `flag`."""
    does: frozenset[str] = NO_TAGS
    """The `[verbs]` lists that hold it."""
    form: str = ""
    """For a verb: empty for the base form, else `s`, `ing` or `ed`."""


def tokenize(text: str) -> list[Token]:
    lowered = text.lower()
    if len(lowered) != len(text):  # a few letters grow when lowered, which would shift offsets
        lowered = "".join(letter.lower()[0] for letter in text)
    lowered = _without_tags(lowered) if "</" in text or text[:1] == "<" else lowered
    pieces = _TOKEN.findall(lowered.rstrip(" *"))  # a gap with no token after it is rescanned
    words = [word for _, word in pieces]
    words.append("")
    tokens: list[Token] = []
    end = taken = 0
    for index, (gap, word) in enumerate(pieces):
        start = end + len(gap)
        end = start + len(word)
        kind, name, tags, does, form, seconds = _look_up(word)
        if not kind:
            continue
        token = Token(name, start, end, kind, tags, does, form)
        size = 1
        if seconds and words[index + 1] in seconds:
            size = _read_phrases(token, words[index : index + _LONGEST_PHRASE])
        if index < taken:  # the rest of a class of several words, such as "rather than"
            tokens[-1].tags |= token.tags
            tokens[-1].text += " " + word
            tokens[-1].end = end
            continue
        taken = index + size
        if token.kind != "WORD" and tokens:
            if token.kind in ("VERB", "ADVERB") and _is_noun(token, tokens[-1], words, index):
                token.kind, token.does = "WORD", NO_TAGS
            elif word in _FRESH_STARTS and _starts_afresh(token, tokens[-1], text):
                tokens.append(Token("", start, start, "STOP", NO_TAGS))
        tokens.append(token)
    return _with_implied_if(tokens, "?" in text)


def _is_noun(token: Token, previous: Token, words: list[str], index: int) -> bool:
    """Whether a verb or adverb is used as a noun: "the request", "the apply step must wait"."""
    if words[index - 1] in lexicon().before_nouns:
        return token.kind == "VERB" or words[index - 1] == "the"
    return previous.kind == "WORD" and token.kind == "VERB" and words[index + 1] in _AFTER_NOUNS


def _without_tags(text: str) -> str:
    """The text with `<action if="it fails">Stop</action>` as "if it fails, stop", in place."""

    def spelled_out(tag: re.Match[str]) -> str:
        if tag["condition"]:
            return (
                f"{' ' * (tag.start('condition') - tag.start() - 4)}if  {tag['condition']},".ljust(
                    len(tag[0])
                )
            )
        return ("ask:" if tag[0].startswith("<ask") else "").ljust(len(tag[0]))

    return _TAG.sub(spelled_out, text) if "</" in text or '="' in text[:80] else text


def _with_implied_if(tokens: list[Token], may_ask: bool) -> list[Token]:
    """The tokens with an "if" for "Should it fail", "Where it is absent" and "No file? Stop"."""
    first = tokens[0] if tokens else None
    mark = next((token for token in tokens[:12] if token.text == "?"), None) if may_ask else None
    if (
        first
        and mark
        and mark is not tokens[-1]
        and first.kind != "IF"
        and first.text not in _ASKING
    ):
        mark.kind = "COLON"
        return [Token("if", first.start, first.start, "IF", NO_TAGS), *tokens]
    if first and first.text in ("should", "where", "absent") and tokens[-1].text != "?":
        first.kind = (
            "IF" if any(token.kind in ("COMMA", "COLON") for token in tokens) else first.kind
        )
    return tokens


@lru_cache(maxsize=16384)
def _look_up(word: str) -> tuple[str, str, _Tags, _Tags, str, _Tags]:
    """A token's class, text, tags, verb lists and form, and what may follow it in a phrase."""
    if not _WORD.fullmatch(word):
        if word in _MARKS or len(word) == 1:  # any other lone symbol gets no class, and is dropped
            return _MARKS.get(word, ""), word, NO_TAGS, NO_TAGS, "", NO_TAGS
        name = word.strip("`")
        tags = _QUOTE if word[0] == '"' else _CODE | _name_tags(name)
        return "WORD", name, tags, NO_TAGS, "", NO_TAGS
    known = lexicon()
    base, form = known.forms.get(word, ("", ""))
    does = known.verbs.single.get(base, NO_TAGS)
    [kind] = known.classes.single.get(word) or ["VERB" if does else "WORD"]
    tags = known.words.single.get(word, NO_TAGS)
    phrases = (
        known.words.longer.get(word),
        known.classes.longer.get(word),
        known.verbs.longer.get(base),
    )
    seconds = frozenset(second for found in phrases for second in found or ()) or NO_TAGS
    return kind, word, tags, does if kind == "VERB" else NO_TAGS, form, seconds


def _read_phrases(token: Token, words: list[str]) -> int:
    """Adds what the phrases that start at a token say, and returns how many words it stands for."""
    known = lexicon()
    token.tags = token.tags.union([tag for _, tag in known.words.starting_at(words, 0)])
    if classes := known.classes.starting_at(words, 0):
        phrase, token.kind = max(classes, key=lambda pair: len(pair[0]))
        token.does = NO_TAGS
        return len(phrase)
    if token.kind in ("WORD", "VERB") and words[0] in known.forms:
        verbs = known.verbs.starting_at([known.forms[words[0]][0], *words[1:]], 0)
        token.does = token.does.union([tag for _, tag in verbs])
        token.kind = "VERB" if token.does else "WORD"
    return 1


def _starts_afresh(token: Token, previous: Token, text: str) -> bool:
    """Whether a clause starts with no punctuation, as in "if unclear ask"."""
    if previous.kind not in ("WORD", "VERB"):
        return False
    if token.kind == "VERB" and not previous.tags.isdisjoint(("unclear", "lack", "failure")):
        return True
    return text[token.start : token.end] not in (token.text, "IF")


def _name_tags(name: str) -> _Tags:
    """What an identifier or a piece of code stands for."""
    if is_ask_tool(name.rpartition("/")[2].partition("(")[0]):
        return frozenset({"ask-tool"})
    return frozenset({"flag"}) if _FLAG.fullmatch(name) else NO_TAGS
