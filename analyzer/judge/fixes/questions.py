"""Gives questions, approvals and hand-offs a branch for when nobody is there.

One point gets one sentence beside it; several share one section. An approval only ever gets a stop.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...model import Finding, SkillReport
from ...read.document import Block
from ...read.markdown.roles import NUMBERING, opening_condition
from ...read.prose.clauses import parse
from ...read.prose.facts import Asks, DeclaresMode, Guard
from .case import Case
from .draft import Draft, joined, templates, words
from .layout import enclosing, is_tag, step_name

Point = tuple[Asks, Finding]

_RULES = ("interactive/ask", "interactive/ask-if", "interactive/approval", "interactive/handoff")
_MOST_BESIDE = 2
_MOST_NAMED = 3
_FEW_PARTS = 3
_LONGEST_SEQUEL, _LONGEST_GATE = 120, 400


def draft_branches(case: Case) -> Iterator[Draft]:
    if case.report.interactive_by_design or is_conversation(case.report):
        return
    points = [point for point in case.found(Asks, *_RULES) if not point[0].insists]
    plain = [point for point in points if _is_plain(point[0])]
    if not plain or not _is_a_job(case):
        return
    if _has_unattended_mode(case):
        # A second policy could contradict the author's, so only what theirs misses is touched.
        if len(plain) <= _MOST_BESIDE:
            yield from filter(None, (_beside(case, point) for point in plain))
        return
    if len(points) == 1 and re.search(templates()["cues"]["way-out"], _sequel(points[0][0])):
        return  # The author has said something about doing without the answer.
    section = _section(case, plain, points)
    beside = _beside(case, plain[0]) if len(points) == 1 else None
    if beside:
        yield replace(beside, otherwise=section)
    elif len(points) > 1 or points[0][1].always or points[0][0].kind == "approval":
        yield section  # For one aside on a rare path, a section would be too much.


def _is_a_job(case: Case) -> bool:
    """A persona or a style guide speaks of asking too, but nobody schedules it."""
    return (
        len(case.page.parts) <= _FEW_PARTS
        or any(
            "procedure" in block.topics or block.marker[:1].isdigit() or block.kind == "code"
            for block in case.analysis.document.blocks
        )
        or any(NUMBERING.match(part.title) for part in case.page.parts)
    )


def is_conversation(report: SkillReport) -> bool:
    """An interview has no unattended form that a paragraph could give it."""
    return bool(re.search(templates()["cues"]["conversation"], report.description[:2000]))


def _has_unattended_mode(case: Case) -> bool:
    analysis = case.analysis
    return (
        bool(analysis.facts(DeclaresMode))
        or any(guard.general for guard in analysis.facts(Guard))
        or any("unattended" in section.topics for section in analysis.document.sections)
    )


def _is_plain(ask: Asks) -> bool:
    """Whether it surely turns to a person. Less is enough to report, but not to edit."""
    cues, block, sentence = templates()["cues"], ask.block, _sentence(ask)
    if ask.kind == "handoff" and re.search(cues["stops"], sentence):
        return False
    if block.quoted and re.search(cues["as-a-prompt"], sentence):
        return False
    # A question in something that the skill writes is put to whoever uses that, later.
    tags = (s.title for s in enclosing(block.section) if is_tag(s))
    if re.search(cues["for-later"], sentence) or any(re.search(cues["template"], t) for t in tags):
        return False
    if ask.tool or re.search(cues[ask.kind], sentence):
        return True
    if block.kind != "paragraph" or block.quoted or re.search(cues["unsure"], sentence):
        return False
    is_numbered = block.marker[:1].isdigit() or NUMBERING.match(block.section.title)
    is_step = bool(is_numbered) or "procedure" in block.topics or block.section.level <= 1
    return is_step and bool(re.search(cues["turns"], block.text[:1000]))


def _sentence(ask: Asks) -> str:
    around = (s for s in ask.block.sentences if s.at.contains(ask.at))
    return next((sentence.text for sentence in around), ask.at.text)[:1000]


def _beside(case: Case, point: Point) -> Draft | None:
    ask, finding = point
    page, block = case.page_of(ask.block), ask.block
    if block.kind == "row" and finding.condition:
        edit = page.in_last_cell(ask.at, block, words("beside.cell"))
    elif block.kind == "paragraph" and _has_room(ask) and not _hides_approval(ask):
        edit = page.beside(block, words(f"beside.{_way_out(ask, finding)}"))
    else:
        return None
    summary = words("summary.beside" if ask.kind == "ask" else f"summary.{ask.kind}")
    return Draft(summary, [edit], [finding]) if edit else None


def _sequel(ask: Asks) -> str:
    return " ".join(s.text for s in ask.block.sentences if s.at.start >= ask.at.end)


def _has_room(ask: Asks) -> bool:
    """Whether a sentence at the end of the paragraph would still be read as about this point."""
    later = _sequel(ask)
    if len(later) > _LONGEST_SEQUEL or re.search(templates()["cues"]["way-out"], later):
        return False
    return ask.kind == "ask" or len(ask.block.text) <= _LONGEST_GATE


def _hides_approval(ask: Asks) -> bool:
    """ "Are you sure?" must not be answered from the request like any other question."""
    texts = (block.text for block in (ask.block, *ask.block.children))
    return ask.kind == "ask" and any(re.search(templates()["cues"]["consent"], t) for t in texts)


def _way_out(ask: Asks, finding: Finding) -> str:
    if ask.kind != "ask":
        return ask.kind
    if _states_default(ask.block):
        return "default"
    if _is_last_resort(ask.block):
        return "missing"
    if finding.rule == "interactive/ask":
        several = len(ask.block.children) > 1 or "questions" in _sentence(ask)
        return "answers" if several else "answer"
    tags = {tag for s in ask.block.sentences if s.at.contains(ask.at) for tag in parse(s).tags}
    if "unclear" in tags:
        return "unclear"
    return "missing" if ask.if_missing or "absence" in tags else "open"


def _is_last_resort(block: Block) -> bool:
    """The end of a list such as "If a path is given, use it. If not, look here. Ask"."""
    earlier = [other for other in block.section.blocks if other.index < block.index]
    return bool(block.marker and earlier and earlier[-1].marker and opening_condition(earlier[-1]))


def _states_default(block: Block) -> bool:
    texts = [block.text, *(child.text for child in block.children)]
    return any(re.search(templates()["cues"]["default"], text) for text in texts)


def _section(case: Case, plain: Sequence[Point], points: Sequence[Point]) -> Draft:
    rules = _rules(case, [ask for ask, _ in plain], [ask for ask, _ in points])
    if len(rules) > 1:
        body = [words("section.lead-in"), "\n".join(f"- {rule}" for rule in rules)]
    else:
        body = [f"{words('section.opening')} {rules[0]}"]
    first = min((case.analysis.anchor(ask) for ask, _ in plain), key=lambda block: block.index)
    edit = case.page.section(words("section.title"), body, case.page.ahead_of(first))
    targets = [finding for _, finding in plain]
    return Draft(words("summary.section"), [edit], targets[:1], [f for _, f in points])


def _rules(case: Case, plain: Sequence[Asks], asks: Sequence[Asks]) -> list[str]:
    rules = []
    if questions := [ask for ask in asks if ask.kind == "ask"]:
        where = _where(case, [a for a in plain if a.kind == "ask"]) if questions[0] in plain else ""
        rules.append(words(f"section.{_policy(questions)}", where=where))
    gates = [ask for ask in plain if ask.kind != "ask"]
    kinds = {ask.kind for ask in gates}
    # Even a doubtful gate must not be left to the rule for questions, which would let it pass.
    unsure = {ask.kind for ask in asks if ask.kind == "approval" or case.analysis.reach(ask).always}
    unsure = (unsure - {"ask"}) | {"approval" for ask in asks if _hides_approval(ask)}
    if gates or "handoff" in unsure:
        key = "-".join(sorted(kinds | unsure))
        rules.append(words(f"section.{key}", where=_where(case, gates)))
    elif unsure:
        rules[-1] += " " + words("section.unsure-approval")
    if len(rules) > 1 and case.findings("interactive/closing-offer"):
        rules.append(words("section.offers"))
    return rules


def _policy(asks: Sequence[Asks]) -> str:
    if any(_states_default(ask.block) for ask in asks):
        return "ask-default"
    # These are asked only once the request has proved not to be enough.
    for_trouble = (ask.if_missing or ask.condition or "failure" in ask.block.topics for ask in asks)
    return "ask-if" if all(for_trouble) else "ask"


def _where(case: Case, asks: Sequence[Asks]) -> str:
    """Names the numbered steps, if they are few."""
    anchors = sorted(map(case.analysis.anchor, asks), key=lambda block: block.index)
    found = [step_name(block.section) for block in anchors]
    names = list(dict.fromkeys(filter(None, found)))
    if not (found and found[0]) or len(names) > _MOST_NAMED:
        return ""
    kinds, numbers = zip(*(name.split() for name in names), strict=True)
    is_series = len(names) > 1 and len(set(kinds)) == 1
    steps = f"{kinds[0]}s {joined(numbers)}" if is_series else joined(names)
    return words("section.where", steps=steps)
