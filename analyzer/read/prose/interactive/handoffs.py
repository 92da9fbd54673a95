"""The ways in which a clause hands part of the work to a person."""

from ..clauses import Clause, Statement
from ..control import ends_run
from ..passage import Passage
from ..tokens import Token
from .evidence import FAINT, NONE, SURE, WEAK, Evidence, addressee, doer, strength


def handoff(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    if clause.negated:
        return NONE
    if clause.ordered:
        found = (
            _tells_to_act(clause, statement)
            or _lists_steps(clause, statement, passage)
            or _restarts_host(clause, statement)
        )
    else:
        found = _person_acts(clause, statement) or _signs_in_by_browser(clause, statement)
    return NONE if found and _is_last_word(statement, passage) else found


def _acts(tokens: list[Token]) -> bool:
    return any("act" in token.does and not token.form for token in tokens[:2])


def _tells_to_act(clause: Clause, statement: Statement) -> Evidence:
    """ "Tell the user to restart it", "have them scan the code", "wait for the user to log in"."""
    who, rest = addressee(clause.object[1:] if clause.does("wait") else clause.object)
    sure = (
        SURE
        if who == "them" and statement.has("the-user")
        else FAINT
        if who == "them" and not statement.has("person")
        else strength(who)
    )
    if not rest or not sure:
        return NONE
    if clause.says("give", "hand", "show") and clause.has("command-to-run"):
        return min(sure, WEAK)
    if rest[0].text == "to":
        directs = clause.does("ask", "tell", "guide", "ask-person", "wait") or (
            clause.says("get", "need", "require") and not statement.sentence.block.condition
        )
        gives_material = any("supply" in token.does for token in rest[1:2])  # that is a question
        return sure if directs and _acts(rest[1:]) and not gives_material else NONE
    if (
        clause.says("have")
        and not clause.actor
        and clause.does("let")
        and "no-deed" not in rest[0].tags
    ):
        is_answer = any(token.does & {"choose", "approve", "supply", "tell"} for token in rest[:1])
        if who == "them" and statement.has("reporting-back"):
            return WEAK
        return sure if _acts(rest) else NONE if is_answer or who == "them" else min(sure, WEAK)
    return min(sure, WEAK) if clause.says("let") and who == "user" and _acts(rest) else NONE


def _lists_steps(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    """ "Tell the user:", followed by things to open and press."""
    if not clause.does("tell") or addressee(clause.object) != ("user", []):
        return NONE
    steps = [listed.clauses[0] for listed in passage.introduced_by(statement) if listed.clauses]
    return WEAK if any(step.ordered and step.does("by-hand") for step in steps) else NONE


def _restarts_host(clause: Clause, statement: Statement) -> Evidence:
    """The agent cannot restart the program that it runs in."""
    if "failure" in statement.sentence.block.topics and not statement.has("resuming"):
        return NONE  # a troubleshooting tip, which no step waits for
    return WEAK if clause.says("restart", "relaunch") and clause.has("own-host") else NONE


def _person_acts(clause: Clause, statement: Statement) -> Evidence:
    """ "The user must log in", "after the user restarts it", "3. User clicks Publish"."""
    who, deed = doer(clause)
    if who != "user":
        return NONE
    if not clause.marker and _reports_back(clause, statement):
        return WEAK
    if not any("act" in token.does for token in deed[:3]):
        return NONE
    if clause.marker:
        is_awaited = clause.marker == "TIME" and not clause.says("before")
        # "Until a human sets it up, CI blocks nothing" is about anyone: the agent is not waiting.
        describes = any(token.text in ("a", "an", "any") for token in clause.actor[:1]) or all(
            other.actor and not other.ordered for other in statement.clauses
        )
        return WEAK if is_awaited and not describes and not statement.has("ui") else NONE
    if clause.has("obliged"):
        return NONE if clause.has("must-be") else SURE  # a precondition, and no deed
    topics = statement.sentence.block.topics
    is_step = "procedure" in topics and "explanation" not in topics and clause.does("by-hand")
    return (
        FAINT
        if is_step
        and not clause.auxiliary
        and clause is statement.clauses[0]
        and not statement.has("ui")
        else NONE
    )


def _reports_back(clause: Clause, statement: Statement) -> bool:
    """ "The user tries it on their phone and tells you the result"."""
    later = statement.clauses[statement.clauses.index(clause) + 1 :][:3]
    return any(other.link == "AND" and other.has("reporting-back") for other in later)


def _signs_in_by_browser(clause: Clause, statement: Statement) -> Evidence:
    if statement.has("unattended", "secret"):
        return NONE
    signs_in = clause.has("browser-login") and statement.has("browser") and not clause.marker
    return SURE if signs_in and (clause.has("browser") or statement.has("code")) else NONE


def _is_last_word(statement: Statement, passage: Passage) -> bool:
    """Saying what to do and then stopping is a loud exit: nothing waits for the person."""
    if statement.has("impossible") or (
        any(map(ends_run, statement.clauses)) and not statement.has("resuming")
    ):
        return True
    if any(map(starts_new_run, statement.clauses)) and not statement.uses("wait"):
        return True  # whoever must start the skill again has seen this run end
    nearby = [statement, *passage.neighbours(statement, 1, 2)]
    if any(other.uses("wait", "retry") or other.has("resuming") for other in nearby):
        return False
    if "closing" in statement.sentence.block.topics:
        return True
    return any(ends_run(c) for other in nearby if other.uses("stop") for c in other.clauses)


def starts_new_run(clause: Clause) -> bool:
    """ "Re-run the skill", "invoke `/plan` again"."""
    again = clause.does("retry") or clause.says("again")
    names_skill = any(t.text.startswith("/") and "/" not in t.text[1:] for t in clause.object[:1])
    return again and (names_skill or clause.has("whole-run", "this-skill"))
