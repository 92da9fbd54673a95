"""Recognises the words for a run with nobody to ask, and the flags that select one."""

from ..clauses import Clause, Statement
from ..facts import DeclaresMode
from ..passage import Passage


def flag_in(statement: Statement) -> str | None:
    token = next((token for token in statement.tokens if "flag" in token.tags), None)
    return statement.sentence.text[token.start : token.end].strip("`") if token else None


def declared_mode(passage: Passage) -> DeclaresMode | None:
    in_own_section = any("unattended" in section.topics for section in passage.document.sections)
    for statement in passage.having("flag" if in_own_section else "flag unattended"):
        sentence = statement.sentence
        names_mode = statement.has("unattended") or "unattended" in sentence.block.topics
        if names_mode and not _is_about_a_command(statement) and (flag := flag_in(statement)):
            return DeclaresMode(at=sentence.at, block=sentence.block, flag=flag)
    return None


def _is_about_a_command(statement: Statement) -> bool:
    """ "Pass `--yes` to the installer" is a flag of the installer's, not of the skill's."""
    flag = flag_in(statement) or ""
    commands = (t.text for t in statement.tokens if "code" in t.tags and not t.text.startswith("/"))
    in_a_command = bool(flag) and any(f" {flag} " in f"{command} " for command in commands)
    passed = (c for c in statement.clauses if c.has("flag") and c.ordered)
    return in_a_command or any(clause.says("pass", "add", "append") for clause in passed)


def unattended_cases(statement: Statement) -> list[Clause]:
    """The clauses that describe a run with nobody to ask."""
    if statement.has("insisting") or _is_about_a_command(statement):
        return []
    conditions = {case for clause in statement.clauses for case in clause.conditions}
    return [
        clause
        for index, clause in enumerate(statement.clauses)
        if _is_unattended(clause, clause in conditions or clause.marker == "IF", index == 0)
    ]


def _is_unattended(clause: Clause, is_condition: bool, is_first: bool) -> bool:
    if clause.has("flag"):
        return not (
            clause.marker == "WITHOUT" or (clause.has("lack") and not clause.has("unattended"))
        )
    if clause.has("unattended"):  # in passing, or of a browser, it is not about this run
        leads = clause.find("unattended") < 4 or clause.says("in", "when", "for", "during")
        return (is_condition or leads) and not clause.has("headless-thing")
    if not is_condition and not (is_first and clause.marker == "WITHOUT"):
        return False
    if clause.has("ask-tool"):
        return clause.has("absence", "failure") or clause.says("no")
    return clause.has("by-program", "called", "no-answer") or (
        clause.has("nobody") and clause.has("presence")
    )


def sets_a_case(statement: Statement, cases: list[Clause]) -> bool:
    """Whether the orders hang on the unattended case, as opposed to merely mentioning it."""
    if statement.sentence.block.kind == "heading":
        return True
    first = statement.clauses[0]
    return any(
        case.marker
        or (case is first and not case.action)
        or (
            case.says("in", "with", "under")
            and not case.actor_is("others")
            and statement.sentence.block.kind != "row"
            and (case.ordered or not case.action)
        )
        for case in cases
    )
