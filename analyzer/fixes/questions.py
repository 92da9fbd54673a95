"""Puts an `Unattended:` line under each question, approval and hand-off.

An approval gets a stop, and a way on only with the flag that `--opt-in` names.
"""

import re
from collections.abc import Iterator

from ..model import Edit, Finding
from ..read.document import Block, Role, Sentence
from ..read.prose.clauses import parse
from ..read.prose.facts import Asks, Converses, Shapes
from ..read.prose.lexicon import content_words
from .case import Case
from .draft import Draft, words
from .trial import LOUD_STOP

QUESTION_RULES = (
    "interactive/ask",
    "interactive/ask-if",
    "interactive/approval",
    "interactive/handoff",
)
_MOST_ROUNDS = 2  # A skill that every run returns to the user more often is a dialogue.
_FEW_PARTS = 3
_INVITES_MORE = re.compile(r"\bany(?:thing)? (?:other|else)\b", re.I)
_PLAIN, _PLAIN_ALONE = 0.8, 0.6
"""How sure the tagger must be of a wait, among others and as the only one."""


def draft_branches(case: Case) -> Iterator[Draft]:
    """One draft for each kind of wait, so that many questions cost few trials."""
    if case.report.interactive_by_design or is_conversation(case) or not _is_a_job(case):
        return
    flag = case.analysis.settings.opt_in
    points = [point for point in case.found(Asks, *QUESTION_RULES) if not point[0].insists]
    if flag:
        points += [p for p in case.found(Asks, LOUD_STOP) if p[0].kind == "approval"]
    edits = {ask: _line_under(case, ask, finding, len(points) == 1) for ask, finding in points}
    # A line for a rare question is pointless while runs commonly hang at another.
    hangs = any(f.always or _is_usual(ask) for ask, f in points if not edits[ask])
    by_kind: dict[str, list[tuple[Edit, Finding]]] = {}
    for ask, finding in points:
        if (edit := edits[ask]) and (finding.always or not hangs):
            kind = "opt-in" if flag and ask.kind == "approval" else ask.kind
            by_kind.setdefault(kind, []).append((edit, finding))
    for name, found in by_kind.items():
        summary = words(f"summary.{name}", flag=flag or "")
        lines, findings = zip(*found, strict=True)
        yield Draft(summary, lines, findings)


def is_conversation(case: Case) -> bool:
    """An interview has no unattended form that a line could give it."""
    asks = [ask for ask, finding in case.found(Asks, *QUESTION_RULES) if finding.always]
    rounds = {ask.block.section for ask in asks if ask.kind == "ask"}
    is_said = bool(case.analysis.facts(Converses)) or any(_does(ask, "dialogue") for ask in asks)
    return is_said or len(rounds) > _MOST_ROUNDS


def _is_a_job(case: Case) -> bool:
    """Whether the skill has work to schedule, unlike a persona or a style guide."""
    return (
        len(case.page.parts) <= _FEW_PARTS
        or any(
            "procedure" in block.topics or block.number or block.kind == "code"
            for block in case.analysis.document.blocks
        )
        or any(part.number for part in case.page.parts)
    )


def _line_under(case: Case, ask: Asks, finding: Finding, alone: bool) -> Edit | None:
    flag, block = case.analysis.settings.opt_in, ask.block
    if not _is_plain(ask, alone) or _follows_the_result(case, ask):
        return None
    if flag and ask.kind == "approval":
        text = words("line.opt-in", flag=flag)
        text += "" if finding.rule == LOUD_STOP else " " + words("line.without-it")
    elif _offers_a_way(ask):
        return None
    else:
        text = words(f"line.{_way_out(ask, finding)}")
    page = case.page_of(block)
    if block.kind == "row":
        return page.in_last_cell(ask.at, block, text)
    if not _is_bare(ask):
        return page.under(block, text)
    # A line right under a bare question would be read out with it.
    is_listed = block.marker and not (block.parent and block.parent.marker)
    return page.after_list(block, text) if is_listed else None


def _is_bare(ask: Asks) -> bool:
    sentence = ask.sentence
    return bool(
        sentence and sentence.plain.rstrip()[-1:] == "?" and not parse(sentence).uses("ask")
    )


def _is_plain(ask: Asks, alone: bool) -> bool:
    """Whether it is certain enough to edit that the sentence waits for a person."""
    block, sentence = ask.block, ask.sentence
    if sentence is None or sentence.does("fail") or block.quoted or block.kind == "code":
        return False
    if block.role is not Role.INSTRUCTION or (block.kind == "row" and not _is_for_trouble(ask)):
        return False
    is_aside = any(c.link == "OPEN" and c.does("ask") for c in parse(sentence).clauses)
    return not is_aside and sentence.acts["waits"] >= (_PLAIN_ALONE if alone else _PLAIN)


def _follows_the_result(case: Case, ask: Asks) -> bool:
    """Whether it only offers a choice of what to do next, after the result is out."""
    shapes = case.analysis.facts(Shapes)
    is_late = bool(shapes) and case.analysis.order(shapes[-1]) < case.analysis.order(ask)
    return is_late and _is_usual(ask) and _is_menu(ask) and not _seeks_consent(ask)


def _offers_a_way(ask: Asks) -> bool:
    """Whether the author has a way on without an answer, which only they can make the rule."""
    block = ask.block
    last = block.children[-1] if block.children else block
    later = [other for other in block.section.blocks if other.index == last.index + 1]
    if any(s.may("go-on", "guess", "fallback") for s in _sentences(block, *later)):
        return True
    sequel = [sentence for sentence in block.sentences if sentence.at.start >= ask.at.end]
    if ask.kind != "ask":
        return any(sentence.may("absence") for sentence in sequel)
    if any(sentence.may("absence") or parse(sentence).condition for sentence in sequel):
        return True
    next_step = [s for b in later if not b.marker for s in b.sentences[:1]]
    if any(s.may("absence", "disclose") or s.does("fail") or parse(s).condition for s in next_step):
        return True
    clauses = parse(ask.sentence).clauses if ask.sentence else []
    if any(clause.link == "OR" and clause.ordered for clause in clauses):
        return True
    # An invitation to add more, or a next step that goes on from "this", reads badly with a stop.
    openings = [parse(sentence).tokens[:2] for sentence in next_step]
    if any(token.text in ("this", "these") for tokens in openings for token in tokens):
        return True
    if _INVITES_MORE.search(ask.subject):
        return True
    under = (child for child in block.children if _is_menu(ask) or child.quoted)
    options = (parse(sentence) for child in under for sentence in child.sentences)
    return any(
        option.orders("skip") or any(clause.marker == "WITHOUT" for clause in option.clauses)
        for option in options
    )


def _way_out(ask: Asks, finding: Finding) -> str:
    if _seeks_consent(ask):
        return "approval" if ask.may_approve else "open"
    if ask.kind == "handoff":
        return "missing" if _does(ask, "missing") else "handoff"
    if any("default" in content_words(sentence.plain) for sentence in _sentences(ask.block)):
        return "default"
    if ask.if_missing or _is_last_resort(ask.block):
        return "missing"
    return "answer" if finding.rule == "interactive/ask" else "open"


def _seeks_consent(ask: Asks) -> bool:
    """Whether a question really asks for consent, as "Are you sure?" does."""
    # Of what is listed under it, "the verbs, such as delete" only names something to supply.
    asked = (s for s in _sentences(ask.block) if s.block is ask.block or s.may("waits"))
    is_consent = any(sentence.may("approval", "destructive") for sentence in asked)
    return ask.kind == "approval" or (ask.kind == "ask" and is_consent)


def _is_last_resort(block: Block) -> bool:
    """The end of a list such as "If a path is given, use it. If not, look here. Ask"."""
    earlier = [other for other in block.section.blocks if other.index < block.index]
    return bool(block.marker and earlier and earlier[-1].marker and earlier[-1].opening_case)


def _is_menu(ask: Asks) -> bool:
    """Whether options to pick from are listed under it, or go into an ask tool."""
    items = [child for child in ask.block.children if child.marker]
    is_choice = not ask.words.isdisjoint(("option", "choice", "choose", "pick", "select"))
    return bool(ask.tool) or (is_choice and not any("?" in item.text for item in items))


def _is_usual(ask: Asks) -> bool:
    """Whether it is part of the work itself, as opposed to advice or a remedy."""
    block = ask.block
    numbers = [item.number for item in block.outwards()]
    numbers += [section.number for section in block.section.outwards()]
    is_a_step = any(numbers) or "procedure" in block.topics or block.section.level <= 1
    return is_a_step and not _is_for_trouble(ask)


def _is_for_trouble(ask: Asks) -> bool:
    return "failure" in ask.block.topics


def _does(ask: Asks, *acts: str) -> bool:
    return ask.sentence is not None and ask.sentence.does(*acts)


def _sentences(block: Block, *others: Block) -> list[Sentence]:
    return [sentence for each in (block, *block.children, *others) for sentence in each.sentences]
