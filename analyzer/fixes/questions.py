"""Puts an `Unattended:` line under each question, approval and hand-off.

An approval gets a stop, and a way on only with the flag that `--opt-in` names.
"""

from collections.abc import Iterator

from ..model import Edit, Finding
from ..read.document import Role
from ..read.prose.facts import Asks, Converses, Shapes
from ..read.prose.question_forms import (
    is_aside,
    is_bare,
    is_last_resort,
    is_menu,
    names_a_default,
    offers_a_way,
    seeks_consent,
)
from .context import DraftContext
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
_PLAIN, _PLAIN_ALONE = 0.8, 0.6
"""How sure the tagger must be of a wait, among others and as the only one."""


def draft_branches(context: DraftContext) -> Iterator[Draft]:
    """One draft for each kind of wait, so that many questions cost few trials."""
    if context.report.interactive_by_design or is_conversation(context) or not _is_a_job(context):
        return
    flag = context.analysis.settings.opt_in
    points = [point for point in context.found(Asks, *QUESTION_RULES) if not point[0].insists]
    if flag:
        points += [p for p in context.found(Asks, LOUD_STOP) if p[0].kind == "approval"]
    edits = {ask: _line_under(context, ask, finding, len(points) == 1) for ask, finding in points}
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


def is_conversation(context: DraftContext) -> bool:
    """Whether the skill is an interview, which no added line could make run unattended."""
    asks = [ask for ask, finding in context.found(Asks, *QUESTION_RULES) if finding.always]
    rounds = {ask.block.section for ask in asks if ask.kind == "ask"}
    is_said = bool(context.analysis.facts(Converses)) or any(_does(ask, "dialogue") for ask in asks)
    return is_said or len(rounds) > _MOST_ROUNDS


def _is_a_job(context: DraftContext) -> bool:
    """Whether the skill has work to schedule, unlike a persona or a style guide."""
    return (
        len(context.page.parts) <= _FEW_PARTS
        or any(
            "procedure" in block.topics or block.number or block.kind == "code"
            for block in context.analysis.document.blocks
        )
        or any(part.number for part in context.page.parts)
    )


def _line_under(context: DraftContext, ask: Asks, finding: Finding, alone: bool) -> Edit | None:
    flag, block = context.analysis.settings.opt_in, ask.block
    if not _is_plain(ask, alone) or _follows_the_result(context, ask):
        return None
    if flag and ask.kind == "approval":
        text = words("line.opt-in", flag=flag)
        text += "" if finding.rule == LOUD_STOP else " " + words("line.without-it")
    elif offers_a_way(ask):
        return None
    elif flag and ask.kind == "handoff" and finding.always:
        text = words("line.done-ahead")
    else:
        text = words(f"line.{_way_out(ask, finding)}")
    page = context.page_of(block)
    if block.kind == "row":
        return page.in_last_cell(ask.at, block, text)
    if not is_bare(ask):
        return page.under(block, text)
    # A line right under a bare question would be read out with it.
    is_listed = block.marker and not (block.parent and block.parent.marker)
    return page.after_list(block, text) if is_listed else None


def _is_plain(ask: Asks, alone: bool) -> bool:
    """Whether it is certain enough to edit that the sentence waits for a person."""
    block, sentence = ask.block, ask.sentence
    if sentence is None or sentence.does("fail") or block.quoted or block.kind == "code":
        return False
    if block.role is not Role.INSTRUCTION or (block.kind == "row" and not _is_for_trouble(ask)):
        return False
    return not is_aside(sentence) and sentence.acts["waits"] >= (_PLAIN_ALONE if alone else _PLAIN)


def _follows_the_result(context: DraftContext, ask: Asks) -> bool:
    """Whether a question only offers a choice of what to do next, after the result is out."""
    shapes = context.analysis.facts(Shapes)
    is_late = bool(shapes) and context.analysis.order(shapes[-1]) < context.analysis.order(ask)
    return is_late and _is_usual(ask) and is_menu(ask) and not seeks_consent(ask)


def _way_out(ask: Asks, finding: Finding) -> str:
    if seeks_consent(ask):
        return "approval" if ask.may_approve else "open"
    if ask.kind == "handoff":
        return "missing" if _does(ask, "missing") else "handoff"
    if names_a_default(ask):
        return "default"
    if ask.if_missing or is_last_resort(ask.block):
        return "missing"
    return "answer" if finding.rule == "interactive/ask" else "open"


def _is_usual(ask: Asks) -> bool:
    """Whether a question is part of the work itself, as opposed to advice or a remedy."""
    block = ask.block
    numbers = [item.number for item in block.outwards()]
    numbers += [section.number for section in block.section.outwards()]
    is_a_step = any(numbers) or "procedure" in block.topics or block.section.level <= 1
    return is_a_step and not _is_for_trouble(ask)


def _is_for_trouble(ask: Asks) -> bool:
    return "failure" in ask.block.topics


def _does(ask: Asks, *acts: str) -> bool:
    return ask.sentence is not None and ask.sentence.does(*acts)
