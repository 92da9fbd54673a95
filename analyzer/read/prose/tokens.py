"""Turns a sentence into classed and tagged tokens, by the lists in `grammars/words.toml`."""

import re
from dataclasses import dataclass
from functools import cache

from ..wordlists import NO_TAGS, WORD, Phrases, entries, word_lists

_TOKEN = re.compile(
    r"""(?P<word>(?:n/a|[a-z0-9]+(?:['_-][a-z0-9]+)*)(?![\w'=]|[-./:][\w/]))
      | (?P<code>`[^`]+`|\]\([^)\s]*\)|\$\{[^}]{1,200}\}|<[a-z][\w -]{0,40}>)
      | (?P<quote>"[^"]{1,600}")
      | (?P<mark>[,;:()|?+—–→]|(?<![.]\w)\.(?=[*_]*\s)|\s--?\s|[-=]>)
      | (?P<pair>[a-z]+(?=/[a-z]+(?![\w./-]))|(?<=[a-z]/)[a-z]+)
      | (?P<name>(?:--|[$/@~.\#]/?)?\w[\w'-]*(?:[./:=]+[\w-]+)*)""",
    re.X,
)
_MARKS = {
    ",": "COMMA",
    ";": "STOP",
    "?": "STOP",
    ".": "STOP",
    "+": "AND",
    "(": "OPEN",
    ")": "CLOSE",
}
_KNOWN_NAME = re.compile(
    r"""(?P<flag>(?:
          --(?:headless|non-?interactive|no-(?:input|prompts?|ask|confirm|tty|interactive)|yes|ci
              |auto(?:nomous|-approve|-confirm|pilot)?|batch|unattended|json|force|defaults|yolo
              |assume-yes|approved?|confirm(?:ed)?)
        | -y | mode[:=]\s?(?!interactive)[a-z-]+ | interactive[:=]\s?false | headless[:=]\s?true
        | \$ci | (?:ci|\w*(?:autonomous|headless|non_?interactive|unattended)\w*)=(?:true|1)
        )$)
      | (?P<service>mcp__)
      | (?P<editor>\$\{select)
      | (?P<secret>\$?\w+_(?:token|key|secret|password|pat)$)""",
    re.X,
)
_CODE, _QUOTE = frozenset({"code"}), frozenset({"quote"})
_IRREGULAR = {
    "get": "got", "give": "gave given", "tell": "told", "show": "shown", "say": "said",
    "write": "wrote written", "choose": "chose chosen", "take": "took taken", "send": "sent",
    "run": "ran", "hold": "held", "find": "found", "make": "made", "leave": "left",
}  # fmt: skip
_DOUBLES = {"get", "run", "stop", "skip", "omit", "put", "set", "log", "flag", "drop", "let"}
_DOUBLES |= {"commit", "submit", "emit", "infer", "scan", "format", "begin", "quit", "tap"}
_NOUN_AFTER = frozenset(
    "a an the each every any your their its our my no another of per user's this".split()  # noqa: SIM905
)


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


class Lexicon:
    def __init__(self) -> None:
        lists = word_lists("words.toml")
        self.classes = Phrases(_tagged(lists["classes"]))
        self.words = Phrases(_tagged(lists["words"]))
        self.verbs = Phrases()
        self.forms: dict[str, tuple[str, str]] = {}
        for phrase, tag in _tagged(lists["verbs"]):
            words = phrase.split()
            self.verbs.add(words, tag)
            if words[0] not in self.forms:
                self.forms.update(_inflections(words[0]))
        self.filler = frozenset(entries(lists["reading"]["filler"]))


@cache
def lexicon() -> Lexicon:
    return Lexicon()


def _tagged(lists: dict[str, str]) -> list[tuple[str, str]]:
    return [(phrase, tag) for tag, listing in lists.items() for phrase in entries(listing)]


def _inflections(verb: str) -> dict[str, tuple[str, str]]:
    stem = verb + verb[-1] if verb in _DOUBLES else verb.removesuffix("e")
    ends_in_y = verb.endswith("y") and verb[-2] not in "aeiou"
    if ends_in_y:
        third, past = verb[:-1] + "ies", verb[:-1] + "ied"
    else:
        third, past = (
            verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s"),
            stem + "ed",
        )
    forms = {third: "s", past: "ed", stem + "ing": "ing", verb: ""}
    forms.update(dict.fromkeys(_IRREGULAR.get(verb, "").split(), "ed"))
    return {word: (verb, form) for word, form in forms.items()}


def content_words(text: str) -> frozenset[str]:
    """The words that say what a text is about, in the singular, with names taken apart."""
    words = (
        frozenset(WORD.findall(text.lower().replace("-", " ").replace("'s", ""))) - lexicon().filler
    )
    return frozenset(word.removesuffix("s") if len(word) > 3 else word for word in words)


def tokenize(text: str) -> list[Token]:
    known = lexicon()
    lowered = text.lower()
    if len(lowered) != len(text):  # a few letters grow when lowered, which would shift offsets
        lowered = "".join(letter.lower()[0] for letter in text)
    matches = list(_TOKEN.finditer(lowered))
    words = [match[0] for match in matches]
    tokens: list[Token] = []
    taken = 0
    for index, match in enumerate(matches):
        word, group = words[index], match.lastgroup
        if group not in ("word", "pair"):
            tokens.append(_symbol(match, text))
            continue
        tags = known.words.single.get(word, NO_TAGS)
        if "_" in word:
            tags |= _name_tags(word)
        if word in known.words.longer:
            tags = tags.union(tag for _, tag in known.words.starting_at(words, index))
        if index < taken:
            tokens[-1].tags |= tags
            tokens[-1].end = match.end()
            tokens[-1].text += " " + word
            continue
        token = Token(word, match.start(), match.end(), "WORD", tags)
        taken = index + _classify(token, words, index, known)
        if tokens and _starts_afresh(token, tokens[-1], text):
            tokens.append(Token("", token.start, token.start, "STOP", NO_TAGS))
        tokens.append(token)
    return tokens


def _classify(token: Token, words: list[str], index: int, known: Lexicon) -> int:
    """Sets the token's class, and returns how many words it stands for."""
    word = token.text
    if word in known.classes.longer and (found := known.classes.starting_at(words, index)):
        phrase, token.kind = max(found, key=lambda pair: len(pair[0]))
        return len(phrase)
    if word in known.classes.single:
        [token.kind] = known.classes.single[word]
    elif word in known.forms and not (index and words[index - 1] in _NOUN_AFTER):
        base, token.form = known.forms[word]
        token.does = known.verbs.single.get(base, NO_TAGS)
        if base in known.verbs.longer:
            found = known.verbs.starting_at([base, *words[index + 1 : index + 3]], 0)
            token.does = token.does.union(tag for _, tag in found)
        if token.does:
            token.kind = "VERB"
    return 1


def _starts_afresh(token: Token, previous: Token, text: str) -> bool:
    """Authors drop punctuation: "if unclear ask", or a new line that begins "Ask" or "If"."""
    if token.kind == "VERB" and token.text == "ask" and previous.kind in ("WORD", "VERB"):
        return not previous.tags.isdisjoint(("unclear", "absence")) or text[token.start] == "A"
    return (
        token.text == "if"
        and text[token.start : token.end] == "If"
        and previous.kind in ("WORD", "VERB")
    )


def _symbol(match: re.Match[str], text: str) -> Token:
    word, (start, end) = match[0], match.span()
    if match.lastgroup == "mark":
        return Token(word.strip(), start, end, _MARKS.get(word, "COLON"), NO_TAGS)
    if match.lastgroup == "quote":
        return Token(word, start, end, "WORD", _QUOTE)
    name = word.strip("`")
    return Token(name, start, end, "WORD", _CODE | _name_tags(name))


def is_ask_tool(name: str) -> bool:
    return "ask-tool" in lexicon().words.single.get(name, NO_TAGS)


def _name_tags(name: str) -> frozenset[str]:
    """What an identifier or a piece of code stands for."""
    if is_ask_tool(name.rpartition("/")[2].partition("(")[0]):
        return frozenset({"ask-tool"})
    found = _KNOWN_NAME.match(name)
    return frozenset({found.lastgroup}) if found and found.lastgroup else NO_TAGS
