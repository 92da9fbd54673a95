"""Finds a noun phrase that describes its thing as coming from the caller."""

from ..clauses import Clause, tags_of
from ..phrases import phrase_before, phrase_from, texts
from ..tokens import Token
from .givers import names_giver, verb_of_giving

_REACH = 40
_OWN_FOLDERS = ("assets/", "references/", "templates/", "examples/")


def described_as_given(clause: Clause) -> list[Token]:
    """ "The attached log", "the log provided", "the log in the request", "the log they paste"."""
    tokens = clause.tokens
    for index in range(min(len(tokens), _REACH)):
        if phrase := _marked_before(tokens, index) or _marked_after(tokens, index):
            is_bundled = any(token.text.startswith(_OWN_FOLDERS) for token in tokens[:_REACH])
            return [] if is_bundled or _may_be_own(phrase) else phrase
    return _work_of_caller(tokens)


def _marked_before(tokens: list[Token], index: int) -> list[Token]:
    token = tokens[index]
    if "handed" in token.tags and token.text != "given":
        phrase = phrase_from(tokens, index + (token.text == "to"))
        return phrase if phrase[1:] else []
    # Not "the first argument of each call".
    if "the-argument" in token.tags and not {"of", "to"} & {*texts(tokens, index + 3, index + 4)}:
        start = index + (token.text != "the")
        return phrase_before(tokens, start - 1) or phrase_from(tokens, start)
    return []


def _marked_after(tokens: list[Token], index: int) -> list[Token]:
    token = tokens[index]
    is_trailing = "handed-after" in token.tags and _ends_phrase(tokens, index)
    if is_trailing or "in-request" in token.tags or _starts_giving(tokens, index):
        end = index - (texts(tokens, index - 1, index) in (["that"], ["which"]))
        is_free = texts(tokens, index - 2, index) in (["from", "what"], ["on", "what"])
        return tokens[index - 1 : index + 3] if is_free else phrase_before(tokens, end)
    return []


def _work_of_caller(tokens: list[Token]) -> list[Token]:
    """ "Polish the user's draft", "based on the user's sketch", "read the target document"."""
    start = 2 if texts(tokens, 1, 2) in (["on"], ["from"], ["with"]) else 1
    if len(tokens) < start + 3 or "works-on" not in tokens[0].tags:
        return []
    phrase = phrase_from(tokens, start) if "aimed-at" in tokens[start].tags else []
    # The target file is often one that a step has picked.
    is_picked = texts(phrase, 1, 3) in (["target", "file"], ["target", "list"])
    return phrase if "own-work" in tags_of(phrase[2:][-1:]) and not is_picked else []


def _may_be_own(phrase: list[Token]) -> bool:
    """ "The provided scripts" come with the skill, and "the given purpose" from a step."""
    marker = texts(phrase, 1, 2)
    if marker in (["given"], ["specified"], ["shared"], ["linked"], ["referenced"]):
        return ("material" if marker[0] in ("given", "specified") else "own-work") not in tags_of(
            phrase
        )
    is_named_file = "code" in phrase[-1].tags and "." in phrase[-1].text
    is_on_the_page = phrase[-1].text in ("below", "above")
    return marker in (["provided"], ["supplied"]) and (
        "bundled" in phrase[-1].tags or is_named_file or is_on_the_page
    )


def _ends_phrase(tokens: list[Token], index: int) -> bool:
    """ "Provided" by a person or by nobody, and not "by the framework" or "in the appendix"."""
    word, rest = tokens[index].text, tokens[index + 1 : index + 4]
    if texts(rest, 0, 1) == ["by"]:
        return names_giver(rest) or "person" in tags_of(rest)
    if texts(rest, 0, 1) == ["alongside"]:
        return True
    if word in ("pasted", "uploaded"):
        return not rest or "joining" in rest[0].tags
    return not rest and word in ("provided", "supplied", "attached", "given", "submitted")


def _starts_giving(tokens: list[Token], index: int) -> bool:
    """A relative clause such as "the user has shared" or "they send"."""
    if tokens[index].text not in ("the", "they", "user", "i"):
        return False
    return verb_of_giving(tokens, index + (tokens[index].text == "the")) is not None
