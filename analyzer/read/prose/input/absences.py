"""Reads what a skill says about something being left out: a default, a stop, another source."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from ...document import Block
from ..clauses import Clause, Statement, tags_of
from ..control import ends_run
from ..facts import Absence, Needs
from ..lexicon import content_words, lexicon
from ..passage import Passage
from ..phrases import MOST_CLAUSES
from ..tokens import Token

REACH = 2
"""For how many blocks after an input "if it is empty" is still about that input."""
LONGEST_LIST = 16
_CUES: tuple[str, ...] = (
    "lack IF|UNLESS|WITHOUT supplied|argument",
    "bare-call",
    "lack IF|UNLESS|WITHOUT invocation",
    "left-out IF|UNLESS",
    "left-out|lack colon argument|invocation",
    "left-out supplied|argument",
    "default supplied|argument|absence",
    "!guess|!derive left-out any-input",
    "!check argument required",
)
_ELSE = ("otherwise", "else", "failing that", "lacking", "in the absence of")
_CASE_OPENERS = (
    "no",
    "none",
    "nothing",
    "where",
    "with",
    "called",
    "invoked",
    "not",
    "should",
    "empty",
)


def read_absences(passage: Passage, needs: Sequence[Needs]) -> Iterator[Absence]:
    blocks = passage.document.blocks
    # The frontmatter may declare arguments, which the body writes as `$month`.
    declares = "\nargument" in passage.document.source.plain[:4000]
    named = [b.index for b in blocks if "$" in b.text and b.kind != "code"] if declares else []
    places = {*(need.block.index for need in needs), *named}
    cues = _CUES if needs or declares else _CUES[:2]
    cues += ("default",) if any(need.kind == "argument" for need in needs) else ()
    near = {block for index in places for block in blocks[index : index + REACH + 1]}
    near |= {row for index in places for row in _cases_listed_under(blocks, index)}
    beside = passage.having("lack|left-out|default|UNLESS|WITHOUT", among=near) if near else []
    for statement in {s.sentence: s for s in (*passage.having(*cues), *beside)}.values():
        if cases := _cases(statement, statement.sentence.block in near):
            yield _absence(statement, cases, passage)


def _cases_listed_under(blocks: list[Block], index: int) -> list[Block]:
    """The items or rows after a paragraph such as "Route on $ARGUMENTS:"."""
    if "$" not in blocks[index].text:
        return []
    following = blocks[index + 1 : index + 1 + LONGEST_LIST]
    return list(takewhile(lambda block: block.marker or block.kind == "row", following))


def _cases(statement: Statement, is_beside: bool) -> list[Clause]:
    clauses = statement.clauses[:MOST_CLAUSES]
    stated = [c for c in clauses if _supposes(c, statement, is_beside) and _is_lacking(c, clauses)]
    stated += [c for c in clauses if c not in stated and _tests_for_inputs(c)]
    if is_beside or (statement.has("supplied") and statement.uses("stop", "reply")):
        stated += [c for c in clauses if c not in stated and _names_lack(c)]
    text = statement.sentence.text.lstrip("*")
    if text.startswith("Optional") and ":" in text[:50]:  # other inputs follow
        return stated
    return stated or [c for c in clauses if c.has("default", "bare-call")]


def _tests_for_inputs(clause: Clause) -> bool:
    """ "Verify that the required inputs are there", or the label "Missing input:"."""
    is_label = len(clause.tokens) <= 3 and not clause.link and clause.has("left-out")
    is_label &= not clause.sentence.block.topics.isdisjoint(("failure", "inputs", "rules"))
    is_test = clause.tokens[0].text in ("verify", "check", "ensure") and clause.has("required")
    return clause.has("argument") and (is_label or is_test)


def _supposes(clause: Clause, statement: Statement, is_beside: bool) -> bool:
    """ "If…", "Where there is none, …", "No id given?", or the label of a case."""
    if clause.marker:
        return clause.marker in ("IF", "UNLESS", "WITHOUT")
    if clause.link in ("", "STOP", "OPEN", "COLON") and clause.tokens[0].text in _CASE_OPENERS:
        return len(statement.clauses) > 1 or statement.sentence.text.endswith("?")
    return is_beside and any(clause in other.conditions for other in statement.clauses[:12])


def _is_lacking(clause: Clause, clauses: list[Clause]) -> bool:
    if clause.marker == "WITHOUT":  # "without it, stop", but not "sort them without comment"
        is_manner = clause.link == "NONE" and clauses[0].ordered
        is_gate = clauses[0].forbids("proceed") and clause.has("anaphor", "them")
        return is_gate or not is_manner or clause.has("argument", "supplied")
    if clause.marker == "UNLESS":
        return clause.has("supplied", "invocation") or clause.says("told", "says", "otherwise")
    # In a long condition, a late "no" denies something else: "if it is a story with no plot".
    is_denied = "lack" in tags_of(clause.tokens[:6]) or (
        clause.has("lack") and clause.has("supplied")
    )
    return is_denied or clause.has("left-out") or clause.tokens[0].text in _ELSE


def _names_lack(clause: Clause) -> bool:
    """ "An empty target is an error", "a request that lacks it", "(blank = today)"."""
    is_made_up_for = clause.orders("guess", "derive") and clause.has("left-out")
    return is_made_up_for or (not clause.ordered and "left-out" in tags_of(clause.tokens[:4]))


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
        is_bare=any(all(map(_names_nothing, case.tokens)) for case in cases),
        stops=any(map(_gives_up, answers[:4])),
    )


def _names_nothing(token: Token) -> bool:
    is_filler = token.kind != "WORD" or token.text in lexicon().filler
    return (
        is_filler
        or token.text in _ELSE
        or not token.tags.isdisjoint(("lack", "left-out", "anaphor", "any-input"))
    )


def _gives_up(statement: Statement) -> bool:
    return (
        any(map(ends_run, statement.clauses))
        or statement.orders("ask", "reply") is not None
        or "error" in statement.sentence.text.lower()
    )
