"""Reads what a skill says about something being left out: a default, a stop, another source."""

from collections.abc import Iterator, Sequence

from .clauses import Clause, Statement, tags_of
from .control import ends_run
from .facts import Absence, Needs
from .lexicon import content_words
from .passage import Passage

REACH = 2
"""For how many blocks after an input "if it is empty" is still about that input."""
_CUES = (
    "lack IF|UNLESS|WITHOUT supplied|argument|invocation",
    "left-out IF|UNLESS",
    "left-out|lack colon argument|invocation",
    "left-out supplied|argument",
    "default supplied|argument|absence",
    "bare-call",
)
_ELSE = ("otherwise", "else", "failing that", "lacking", "in the absence of", "unless", "without")
_CASE_OPENERS = ("no", "none", "nothing", "where", "with", "called", "invoked", "not", "should")


def read_absences(passage: Passage, needs: Sequence[Needs]) -> Iterator[Absence]:
    blocks = passage.document.blocks
    near = {b for need in needs for b in blocks[need.block.index : need.block.index + REACH + 1]}
    beside = passage.having("lack|left-out|default|UNLESS|WITHOUT", among=near) if near else []
    for statement in {s.sentence: s for s in (*passage.having(*_CUES), *beside)}.values():
        if cases := _cases(statement):
            yield _absence(statement, cases, passage)


def _cases(statement: Statement) -> list[Clause]:
    clauses = statement.clauses
    stated = [c for c in clauses if _supposes(c, statement) and _is_lacking(c)]
    stated += [c for c in clauses if c not in stated and _names_lack(c)]
    return stated or [c for c in clauses if c.has("default", "bare-call")]


def _supposes(clause: Clause, statement: Statement) -> bool:
    """ "If…", "Where there is none, …", "No id given?", or the label of a case."""
    if clause.marker:
        return clause.marker in ("IF", "UNLESS", "WITHOUT")
    if clause.link in ("", "STOP", "OPEN", "COLON") and clause.tokens[0].text in _CASE_OPENERS:
        return len(statement.clauses) > 1 or statement.sentence.text.endswith("?")
    return any(clause in other.conditions for other in statement.clauses[:12])


def _is_lacking(clause: Clause) -> bool:
    if clause.marker == "WITHOUT":  # "without it, stop", but not "sort them without comment"
        return clause.link != "NONE" or clause.has("argument", "supplied")
    return clause.has("lack", "left-out") or clause.tokens[0].text in _ELSE


def _names_lack(clause: Clause) -> bool:
    """ "An empty target is an error", "a request that lacks it", "(blank = today)"."""
    return not clause.ordered and "left-out" in tags_of(clause.tokens[:4])


def _absence(statement: Statement, cases: list[Clause], passage: Passage) -> Absence:
    sentence = statement.sentence
    tags = tags_of([token for case in cases for token in case.tokens])
    is_default = all(case.has("default") and not case.marker for case in cases)
    answers = [statement, *passage.neighbours(statement, 0, 1), *passage.introduced_by(statement)]
    return Absence(
        at=sentence.at,
        block=sentence.block,
        condition=None if is_default else cases[0].text,
        words=content_words(" ".join(case.text for case in cases[:4])),
        of_request=not tags.isdisjoint(("argument", "invocation", "bare-call"))
        or any("$ARG" in case.text for case in cases),
        of_supply="supplied" in tags,
        stops=any(map(_gives_up, answers[:4])),
    )


def _gives_up(statement: Statement) -> bool:
    return (
        any(map(ends_run, statement.clauses))
        or statement.orders("ask", "reply") is not None
        or "error" in statement.sentence.text.lower()
    )
