"""Reads the sentences that work on what a person has open, selected or copied."""

import re

from ..clauses import Clause, Statement, tags_of
from ..facts import Assumes
from ..phrases import is_command, phrase_from, texts
from ..tokens import Token
from .things import around, assumed, opens_skill, quoted

CUES = (
    "editor|in-editor|clipboard|at-hand",
    "browser !act",
    "on-screen desktop-app",
    "marked-out surface",
    "scripting",
)
_EDITOR_VARIABLE = r"\$\{(?:selection|selectedText)\}"


def desktop(statement: Statement) -> Assumes | None:
    text, block = statement.sentence.text, statement.sentence.block
    if "${sel" in text and (variable := re.search(_EDITOR_VARIABLE, text)):
        is_one_of_several = any(clause.link == "OR" for clause in statement.clauses)
        return assumed(statement, "editor", f"`{variable[0]}`", doubtful=is_one_of_several)
    for clause in statement.clauses:
        if clause.negated or clause.conditions or clause.marker:
            continue
        index = _on_screen(clause.tokens)
        if index is None and clause.has("at-hand") and opens_skill(statement):
            index = clause.find("at-hand")  # later on, it is what a step has picked
        if _opens_browser(clause, statement):
            has_other_way = "tell the user" in block.text or "If " in block.text[len(text) :]
            is_aside = statement.sentence is not block.sentences[0]
            name = quoted(statement, clause.tokens)
            return assumed(statement, "editor", name, doubtful=has_other_way or is_aside)
        if index is not None and (is_command(clause) or _names_subject(clause, statement)):
            # In advice on building an interface, selections and tabs are the product's.
            is_products = statement.has("audience", "widget") or block.kind == "row"
            name = quoted(statement, around(clause.tokens, index))
            return assumed(
                statement, "editor", name, doubtful=is_products or statement.has("or-not")
            )
    return None


def personal_folder(statement: Statement) -> Assumes | None:
    """ "The newest file in the Downloads folder", "the repo checked out next to this one"."""
    for clause in statement.clauses:
        if not clause.has("own-folder") or clause.negated or clause.conditions or clause.marker:
            continue
        is_read = is_command(clause) and not clause.does("write", "deliver")
        if is_read or (clause.says("is", "are") and opens_skill(statement)):
            name = quoted(statement, around(clause.tokens, clause.find("own-folder")))
            return assumed(statement, "folder", name, doubtful=statement.has("or-not", "default"))
    return None


def _opens_browser(clause: Clause, statement: Statement) -> bool:
    """ "Open the report in the default browser", as opposed to driving a headless one."""
    if not (clause.has("browser") and clause.action and clause.action.text in ("open", "opens")):
        return False
    before = texts(clause.tokens, clause.find("browser") - 3, clause.find("browser"))
    is_theirs = not {"default", "user's"}.isdisjoint(before)
    is_purpose = opens_skill(statement) and not clause.actor
    is_numbered = statement.sentence.block.marker[:1].isdigit() and "headless" not in before
    return "in" in before and (is_purpose or (clause.ordered and (is_theirs or is_numbered)))


def _on_screen(tokens: list[Token]) -> int | None:
    for index, token in enumerate(tokens):
        if token.tags & {"editor", "in-editor"} or ("scripting" in token.tags and index < 4):
            return index
        if "clipboard" in token.tags and _is_the_clipboard(tokens, index):
            return index
        if "on-screen" in token.tags and (_marks_surface(tokens, index) or _in_app(tokens, index)):
            return index
    return None


def _is_the_clipboard(tokens: list[Token], index: int) -> bool:
    """ "From the clipboard", and not "the clipboard API"."""
    before = texts(tokens, index - 3, index)
    is_head = len(phrase_from(tokens, index)) == 1 or texts(tokens, index + 1, index + 2) == [
        "contents"
    ]
    return is_head and not {"the", "from", "user's", "your"}.isdisjoint(before)


def _marks_surface(tokens: list[Token], index: int) -> bool:
    """ "The highlighted lines", "the currently focused window"."""
    before = texts(tokens, index - 2, index)
    phrase = phrase_from(tokens, index)
    is_definite = before[-1:] in (["the"], ["user's"]) or before[-1:] == ["currently"]
    is_marked = "marked-out" in tags_of(tokens[max(index - 1, 0) : index + 1])
    is_marked |= len(phrase) > 2 and "desktop-app" in phrase[1].tags  # "the active Chrome tab"
    return is_definite and is_marked and len(phrase) > 1 and "surface" in phrase[-1].tags


def _in_app(tokens: list[Token], index: int) -> bool:
    """ "The frame selected in Figma", "the buffer visible in the editor"."""
    rest = tokens[index + 1 : index + 7]
    place = next((i for i, token in enumerate(rest[:2]) if token.text == "in"), None)
    follows_noun = index > 1 and tokens[index - 1].text not in ("to", "it", "them")
    return place is not None and follows_noun and any("desktop-app" in t.tags for t in rest[place:])


def _names_subject(clause: Clause, statement: Statement) -> bool:
    """ "The target is the open file", "Target: the open file", "Grab the selection"."""
    if not opens_skill(statement):
        return False
    return clause.link == "COLON" or clause.says("is", "are") or clause.actor_is("agent")
