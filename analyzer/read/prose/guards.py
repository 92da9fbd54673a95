"""Describes what a skill says to do with nobody to ask: when, for which waits, and what then."""

from collections.abc import Iterator

from ..document import Document, Sentence
from ..facts import Fact
from ..markdown.roles import topics_of
from .clauses import Clause, Statement, parse
from .facts import DeclaresMode, FalseGuard, Guard, WayOn
from .false_guards import is_false_guard
from .flags import flag_for, flag_in, waiving_flag
from .lexicon import content_words
from .nearby import neighbours
from .step_numbers import keeps_to_steps, steps_in


def read_guards(document: Document) -> Iterator[Fact]:
    mode = _declared_mode(document)
    if mode:
        yield mode
    for sentence in document.that_may("go-on", "halt", "mere-guard", "mode"):
        guard = _guard(sentence, mode.flag if mode else None)
        if guard and not is_false_guard(parse(sentence), guard.flag):
            yield guard
        elif sentence.does("mere-guard", "mode") or sentence.may("go-on", "halt"):
            yield FalseGuard(at=sentence.at, block=sentence.block)
    yield from _stated_with_questions(document)


def _declared_mode(document: Document) -> DeclaresMode | None:
    for sentence in document.that_do("mode"):
        flag = flag_in(parse(sentence))
        if flag and flag not in ("--interactive", "mode:interactive"):  # which turn questions on
            return DeclaresMode(at=sentence.at, block=sentence.block, flag=flag)
    return None


def _guard(sentence: Sentence, declared: str | None) -> Guard | None:
    statement = parse(sentence)
    if sentence.does("halt") and not sentence.does("go-on"):
        return guard_from(statement, None, "halt")
    if not (sentence.may("go-on") and statement.clauses):
        return None
    if sentence.may("waits") and not _has_an_exception(statement):
        return None
    if sentence.does("waits") and not (sentence.does("go-on") or statement.has("flag")):
        return None
    guard = guard_from(statement, flag_for(statement, declared), _way_on(sentence, True))
    guard.says_when = bool(guard.flag or guard.callers or sentence.may("alone"))
    guard.says_when |= "unattended" in topics_of(statement.clauses[0].text)  # "In headless mode"
    is_unattended = guard.flag or guard.callers or sentence.does("alone")
    if statement.tokens[0].text == "for" and not (
        is_unattended or statement.clauses[0].has("lack")
    ):
        return None  # "For a single label, do not ask" leaves the question to other runs
    guard.doubtful = not sentence.does("go-on")
    states_a_case = sentence.does("alone") and len(statement.clauses) > 1
    is_specific = bool(guard.flag or guard.steps) or states_a_case
    is_likely = guard.says_when and is_specific and not sentence.may("mere-guard")
    is_likely &= not sentence.plain.rstrip().endswith(":")  # "With `--pick`:" only opens a case
    return guard if is_likely or not guard.doubtful else None


def _has_an_exception(statement: Statement) -> bool:
    """Whether a question states a second case: "ask, or else", "ask (in CI, skip)"."""
    if statement.has("flag") or not statement.sentence.does("ask", "approval", "handoff"):
        return True
    if any(token.text in ("otherwise", "else") for token in statement.tokens[:1]):
        return False
    # An opening "if" belongs to the likelier act.
    acts = statement.sentence.acts
    cases = statement.clauses[acts["waits"] > acts["go-on"] :]
    is_case = (c.marker in ("IF", "UNLESS") and not c.ordered for c in cases)
    return any(is_case) or any(
        c.link in ("OR", "OPEN", "COLON", "STOP") for c in statement.clauses[1:]
    )


def _way_on(sentence: Sentence, goes_on: bool) -> WayOn:
    if not goes_on:
        return "halt"
    if sentence.does("declines") or keeps_to_steps(sentence.plain):
        return "decline"
    return "defaults" if sentence.does("vague") else "proceed"


def guard_from(statement: Statement, flag: str | None, then: WayOn) -> Guard:
    sentence = statement.sentence
    callers = (
        t for c in statement.clauses if c.has("called") for t in c.tokens if "code" in t.tags
    )
    return Guard(
        at=sentence.at,
        block=sentence.block,
        sentence=sentence,
        flag=flag,
        callers=() if flag else tuple(token.text.lstrip("/") for token in callers),
        general=sentence.does("every"),
        approvals_only=sentence.does("of-approval"),
        steps=steps_in(sentence.plain),
        words=content_words(sentence.plain[:600]),
        then=then,
        skips=any(map(_skips_work, statement.clauses)),
    )


def _skips_work(clause: Clause) -> bool:
    leaves_out = clause.orders("skip") and clause.says("skip", "omit")
    is_wait = any(token.does & {"ask", "wait"} for token in clause.object)
    is_wait |= clause.says("question", "questions", "confirmation", "approval")
    leaves_out |= clause.says("instead") or (clause.negated and clause.does("run"))
    return leaves_out and not is_wait


def _stated_with_questions(document: Document) -> Iterator[Guard]:
    """The guards in "Ask, unless `--quick` is passed" and "Ask. If unspecified, use 90"."""
    for sentence in document.that_may("waits"):
        if flag := waiving_flag(parse(sentence)):
            yield Guard(at=sentence.at, block=sentence.block, sentence=sentence, flag=flag)
        for sequel in neighbours(sentence, 0, 1) if sentence.does("ask") else ():
            is_default = sequel.does("absence") and not sequel.may("waits", "fail", "halt")
            if is_default and not (sentence.may("if") or sequel.unattended):
                yield Guard(at=sequel.at, block=sequel.block, sentence=sequel, says_when=False)
