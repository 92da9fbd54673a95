"""Reads the clauses which state that the caller hands something over.

Each reading returns the words for what is handed over, or nothing.
"""

from ..clauses import Clause, Statement, tags_of
from ..phrases import phrase_from, texts
from ..tokens import Token

_PARTICLES = ("in", "over", "you", "me", "with", "on", "from", "as", "of", "to")
_SUMMARY = 3
_SELF_DESCRIBING = ("expects", "takes", "receives", "requires")
_COPULAS = ("is", "are", "be", "comes", "come", "arrives", "consists")


def stated_material(clause: Clause) -> list[Token]:
    """What a main clause says that the caller gives, or that the skill takes."""
    return (
        _caller_gives(clause)
        or _comes_from_caller(clause)
        or _comes_to_agent(clause)
        or _taken_as_input(clause)
        or _input_is(clause)
    )


def invited_material(clause: Clause, statement: Statement) -> list[Token]:
    """Words to the caller: "Paste your notes and I'll sort them", "To start, provide a chart"."""
    if not clause.orders("supply") or clause.conditions or clause.says("pass", "name", "describe"):
        return []
    is_to_caller = statement.has("to-caller") or (
        clause.says("your") and clause.says("details", "about")
    )
    if clause.says("provide"):
        return (clause.object or clause.tokens) if is_to_caller else []
    is_invited = is_to_caller and clause.has("material") and clause.says("paste", "upload", "me")
    return _object_of(clause.tokens, len(clause.tokens) - len(clause.object) - 1) * is_invited


def verb_of_giving(tokens: list[Token], giver: int) -> int | None:
    """Where the verb stands, if a giver and a verb of giving start here: "user will paste"."""
    verb = giver + 1
    while verb < min(len(tokens), giver + 3) and (
        "habitually" in tokens[verb].tags or tokens[verb].text in ("has", "have")
    ):
        verb += 1
    return verb if verb < len(tokens) and _gives(tokens, giver, verb) else None


def names_giver(tokens: list[Token]) -> bool:
    return any(map(_is_giver, tokens))


def _is_giver(token: Token) -> bool:
    return not token.tags.isdisjoint(("the-user", "giver")) and "persons" not in token.tags


def _gives(tokens: list[Token], giver: int, verb: int) -> bool:
    """Anyone may paste or upload. Only a person who provides or sends is the caller."""
    who, does = tokens[giver], tokens[verb]
    supplies = "supply" in does.does or "hands-over" in does.tags
    is_relative = giver > 2 and "makes-known" in does.tags
    if _is_giver(who):
        is_finite = does.form in ("s", "ed") or verb > giver + 1 or not does.does
        return is_relative or (supplies and is_finite)
    if who.text in ("they", "i"):
        return supplies and giver > 1
    if who.text == "you":  # the caller, in a skill that calls itself "I"
        return giver == 0 and does.text in ("paste", "upload", "drop")
    if who.text == "users":  # "Users upload avatars" describes a product
        return supplies and verb > giver + 1 and tokens[giver + 1].text not in ("must", "should")
    return (
        "hands-over" in does.tags
        and texts(tokens, giver - 1, giver) == ["the"]
        and "others" not in who.tags
    )


def _object_of(tokens: list[Token], verb: int) -> list[Token]:
    start = verb + 1
    while start < min(len(tokens), verb + 3) and tokens[start].text in _PARTICLES:
        start += 1
    return phrase_from(tokens, start)


def _caller_gives(clause: Clause) -> list[Token]:
    """ "The user provides a link", "the caller will pass a key"."""
    tokens = clause.tokens
    verb = verb_of_giving(tokens, int(tokens[0].text == "the"))
    if verb is None or clause.link not in ("", "COLON", "STOP") or tokens[verb].form == "ed":
        return []
    return _object_of(tokens, verb) or tokens


def _comes_from_caller(clause: Clause) -> list[Token]:
    """ "The chart is supplied by the user", "the chart comes from the caller"."""
    tokens = clause.tokens[:24]
    for index, token in enumerate(tokens[1:], 1):
        if token.text not in ("by", "from") or not names_giver(tokens[index + 1 : index + 3]):
            continue
        before = tokens[index - 1]
        verb = index - 1 - (before.text == "in")
        is_passive = "handed-after" in tokens[verb].tags and tokens[verb - 1].text in _COPULAS
        if is_passive or before.text in ("comes", "come"):
            return phrase_from(tokens[: index - 1], 0) if "anaphor" not in tokens[0].tags else []
    return []


def _comes_to_agent(clause: Clause) -> list[Token]:
    """ "You will be given a log", "this skill expects a path", "Expects a path"."""
    tokens = clause.tokens
    opens = "handed-to-you" in tokens[0].tags or "the-skill" in tokens[0].tags
    if not (opens or (tokens[0].text in _SELF_DESCRIBING and not clause.link)):
        return []
    if tokens[0].text == "takes" and clause.sentence.block.index > _SUMMARY:  # "Takes a photo"
        return []
    reach = 6 if "handed-to-you" in tokens[0].tags else 4 if opens else 1
    for index, token in enumerate(tokens[:reach]):
        if not token.tags.isdisjoint(("receiving", "demanding")):
            taken = _object_of(tokens, index)
            is_plain = "handed-to-you" in tokens[0].tags or (opens and token.text == "expects")
            # A skill also requires tools, and takes time.
            wanted = "own-work" if "demanding" in token.tags else "material"
            is_named = texts(taken, 0, 2) in (["the", "name"], ["the", "path"], ["the", "url"])
            return (
                taken
                if is_plain
                or is_named
                or not tags_of(taken).isdisjoint((wanted, "argument"))
                or clause.has("as-input")
                else []
            )
    return []


def _taken_as_input(clause: Clause) -> list[Token]:
    """ "Take a tide table as input"."""
    first = clause.tokens[0]
    is_taking = first.text in ("take", "takes") or "accept" in first.does
    return _object_of(clause.tokens, 0) if is_taking and clause.has("as-input") else []


def _input_is(clause: Clause) -> list[Token]:
    """ "Your input is a list of names", "two inputs are needed"."""
    tokens = clause.tokens
    if clause.link not in ("", "STOP") or not clause.has("input-is"):
        return []
    if "input-is" not in tags_of(tokens[:3]):  # "A port is the one required input"
        return phrase_from(tokens, 0) if clause.says("required") else []
    verb = next((i for i, token in enumerate(tokens[:5]) if token.text in _COPULAS), 0)
    taken = _object_of(tokens, verb)
    if not tags_of(tokens[verb:]).isdisjoint(("material", "own-work")):
        return taken
    return tokens if clause.says("needed", "required") else []
