"""Gives questions, approvals and hand-offs a branch for when nobody is there.

One point gets one sentence beside it; several share one section. An approval only ever gets a stop.
"""

import re
from collections.abc import Iterator, Sequence

from ...model import Finding, SkillReport
from ...read.document import Block
from ...read.markdown.roles import NUMBERING, opening_condition
from ...read.prose.clauses import parse
from ...read.prose.facts import Asks, DeclaresMode, Guard, Shapes
from .case import Case
from .draft import Draft, joined, templates, words
from .layout import enclosing, in_a_step, is_tag, step_name

Point = tuple[Asks, Finding]

QUESTION_RULES = (
    "interactive/ask",
    "interactive/ask-if",
    "interactive/approval",
    "interactive/handoff",
)
_MOST_BESIDE = 2
_MOST_LEFT = 2  # Among many waits, a branch for one of them would look arbitrary.
_MOST_ROUNDS = 2  # A skill that every run returns to the user more often is a dialogue.
_MOST_NAMED = 3
_FEW_PARTS = 3
_LONGEST_SEQUEL, _LONGEST_GATE = 80, 400


def draft_branches(case: Case) -> Iterator[Draft]:
    if case.report.interactive_by_design or is_conversation(case.report) or not _is_a_job(case):
        return
    points = [point for point in case.found(Asks, *QUESTION_RULES) if not point[0].insists]
    if any(finding.always and _is_interview(ask) for ask, finding in points):
        return
    plain = [point for point in points if _is_plain(point[0], alone=len(points) == 1)]
    plain = [point for point in plain if not _follows_the_result(case, point[0])]
    if len(plain) > 1 and _one_policy_fits(case, plain, points):
        yield _section(case, plain, points)
    elif len(plain) <= _MOST_BESIDE and len(points) <= len(plain) + _MOST_LEFT:
        is_gated = any(finding.always and _hides_approval(ask) for ask, finding in points)
        if is_gated or case.findings("interactive/unattended-stop"):
            # "Take the answer from the request" beside another question could be read to cover it.
            plain = [point for point in plain if _is_gate(point[0])]
        if len(points) > 1:  # One row of a table would stand out from its neighbours.
            plain = [point for point in plain if point[0].block.kind != "row"]
        drafts = {point[1].fingerprint: _beside(case, point) for point in plain}
        # A branch for a rare question is pointless while runs commonly hang at another.
        left = [(ask, f) for ask, f in points if not drafts.get(f.fingerprint)]
        hangs = any(f.always or _is_usual(ask) for ask, f in left)
        yield from (d for d in drafts.values() if d and (d.targets[0].always or not hangs))


def _follows_the_result(case: Case, ask: Asks) -> bool:
    """A choice of what to do next, put once the report is out, is no reason to stop."""
    shapes = case.analysis.facts(Shapes)
    is_late = bool(shapes) and case.analysis.order(shapes[-1]) < case.analysis.order(ask)
    return is_late and _is_usual(ask) and _is_menu(ask) and not _is_gate(ask)


def _is_usual(ask: Asks) -> bool:
    return in_a_step(ask.block) and not _is_for_trouble(ask)


def _one_policy_fits(case: Case, plain: Sequence[Point], points: Sequence[Point]) -> bool:
    """A section speaks for every wait in the skill, so they must be well understood."""
    if _has_unattended_mode(case):  # A second policy could contradict the author's.
        return False
    unclear = [point for point in points if point not in plain]
    if any(finding.always and _is_gate(ask) for ask, finding in unclear):
        return False
    if any(finding.always and _hides_approval(ask) for ask, finding in plain):
        return False
    usual = [ask for ask, _ in plain if _is_usual(ask)]
    if len(usual) < 2 and not any(finding.always for _, finding in plain):
        return False  # For asides on rare paths, a section would be too much.
    rounds = {ask.block.section for ask, finding in points if finding.always and ask.kind == "ask"}
    return len(rounds) <= _MOST_ROUNDS and len(unclear) <= len(plain)


def _is_interview(ask: Asks) -> bool:
    text = f"{ask.block.section.title} {_sentence(ask)}"
    return bool(re.search(templates()["cues"]["interview"], text))


def _is_for_trouble(ask: Asks) -> bool:
    return "failure" in ask.block.topics


def _is_gate(ask: Asks) -> bool:
    return ask.kind != "ask" or _hides_approval(ask)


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


def _is_plain(ask: Asks, alone: bool) -> bool:
    """Whether it surely turns to a person. Less is enough to report, but not to edit."""
    cues, block, sentence = templates()["cues"], ask.block, _sentence(ask)
    if ask.kind == "handoff" and re.search(cues["stops"], sentence):
        return False
    if any(re.search(cues["attended"], section.title) for section in enclosing(block.section)):
        return False
    if re.search(cues["aside"], sentence) or (block.kind == "row" and not _is_for_trouble(ask)):
        return False
    if block.quoted and re.search(cues["as-a-prompt"], sentence):
        return False
    # A question in something that the skill writes is put to whoever uses that, later.
    tags = (s.title for s in enclosing(block.section) if is_tag(s))
    if re.search(cues["for-later"], sentence) or any(re.search(cues["template"], t) for t in tags):
        return False
    if (ask.tool and not _is_for_trouble(ask)) or re.search(cues[ask.kind], sentence):
        return True
    if block.kind != "paragraph" or block.quoted or re.search(cues["unsure"], sentence):
        return False
    names_a_wait = alone and re.search(cues["waits"], block.text[:1000])
    return in_a_step(block) and bool(names_a_wait or re.search(cues["turns"], block.text[:1000]))


def _sentence(ask: Asks) -> str:
    around = (s for s in ask.block.sentences if s.at.contains(ask.at))
    return next((sentence.text for sentence in around), ask.at.text)[:1000]


def _beside(case: Case, point: Point) -> Draft | None:
    ask, finding = point
    page, block = case.page_of(ask.block), ask.block
    if _hides_approval(ask) and len(block.children) > 1 and not _is_menu(ask):
        return None  # No one sentence suits a list that mixes questions with consent.
    way = _way_out(ask, finding)
    if block.kind == "row" and finding.condition:
        edit = page.in_last_cell(ask.at, block, words("beside.cell"))
    elif block.kind == "paragraph" and _has_room(ask) and not _offers_a_way(ask):
        edit = page.beside(block, words(f"beside.{way}"))
    else:
        return None
    summary = words("summary.beside" if ask.kind == "ask" else f"summary.{ask.kind}")
    return Draft(summary, [edit], [finding]) if edit else None


def _offers_a_way(ask: Asks) -> bool:
    """Whether the author has a way on without an answer, which only they can make the rule."""
    cues, block = templates()["cues"], ask.block
    if re.search(cues["or-else"], _sentence(ask)):
        return True
    if any(re.search(cues["own-way"], text) for text in _texts(block)):
        return True
    last = block.children[-1] if block.children else block
    later = (other for other in block.section.blocks if other.index == last.index + 1)
    for text in (other.text[:1000] for other in later):
        ends_already = ask.kind == "ask" and re.search(cues["stops"], text[:40])
        if re.search(cues["inferred"], text) or re.match(cues["refers-back"], text) or ends_already:
            return True
    if ask.kind == "ask" and any(
        re.search(cues["stand-in"], b.text[:1000]) for b in block.section.blocks
    ):
        return True
    if not _is_menu(ask):
        return False
    # A further bullet would be read as one more option.
    is_nested = bool(block.marker) and any(child.marker for child in block.children)
    return is_nested or any(re.search(cues["opt-out"], text) for text in _texts(block)[1:])


def _is_menu(ask: Asks) -> bool:
    return bool(ask.tool or re.search(templates()["cues"]["menu"], _sentence(ask)))


def _texts(block: Block) -> list[str]:
    return [each.text[:2000] for each in (block, *block.children)]


def _sequel(ask: Asks) -> str:
    return " ".join(s.text for s in ask.block.sentences if s.at.start >= ask.at.end)


def _has_room(ask: Asks) -> bool:
    """Whether a sentence at the end of the paragraph would still be read as about this point."""
    later = _sequel(ask)
    if (
        len(later) > _LONGEST_SEQUEL
        or later.startswith("If ")
        or re.search(templates()["cues"]["way-out"], later)
    ):
        return False
    return ask.kind == "ask" or len(ask.block.text) <= _LONGEST_GATE


def _hides_approval(ask: Asks) -> bool:
    """ "Are you sure?" must not be answered from the request like any other question."""
    cues, text = templates()["cues"], "\n".join(_texts(ask.block))
    is_weighty = ask.destructive and not re.search(cues["open-ended"], _sentence(ask))
    is_consent = is_weighty or any(re.search(cues[cue], text) for cue in ("consent", "deed"))
    return ask.kind == "ask" and is_consent


def _way_out(ask: Asks, finding: Finding) -> str:
    cues, sentence = templates()["cues"], _sentence(ask)
    if ask.kind == "approval" and not re.search(cues["leave"], ask.block.text[:1000]):
        return "confirmation" if "confirm" in sentence.lower() else "approval"
    if ask.kind == "handoff" and re.search(cues["supply"], sentence):
        return "missing"
    if ask.kind != "ask":
        return ask.kind
    if _hides_approval(ask):
        return "open" if re.search(cues["open-ended"], sentence) else "approval"
    if _states_default(ask.block):
        return "default" if ask.block.children else "own-default"
    if _is_last_resort(ask.block):
        return "missing"
    if finding.rule == "interactive/ask":
        is_choice = _is_menu(ask) or re.search(cues["choice"], ask.block.text[:1000])
        is_list = len(ask.block.children) > 1 and not is_choice
        several = is_list or "questions" in sentence
        return "answers" if several else "answer"
    if re.search(cues["yes-or-no"], sentence):
        return "open"
    tags = {tag for s in ask.block.sentences if s.at.contains(ask.at) for tag in parse(s).tags}
    if "unclear" in tags:
        return "unclear"
    return "missing" if ask.if_missing or "absence" in tags else "open"


def _is_last_resort(block: Block) -> bool:
    """The end of a list such as "If a path is given, use it. If not, look here. Ask"."""
    earlier = [other for other in block.section.blocks if other.index < block.index]
    return bool(block.marker and earlier and earlier[-1].marker and opening_condition(earlier[-1]))


def _states_default(block: Block) -> bool:
    return any(re.search(templates()["cues"]["default"], text) for text in _texts(block))


def _section(case: Case, plain: Sequence[Point], points: Sequence[Point]) -> Draft:
    rules = _rules(case, [ask for ask, _ in plain], [ask for ask, _ in points])
    if len(rules) > 1:
        body = [words("section.lead-in"), "\n".join(f"- {rule}" for rule in rules)]
    else:
        body = [f"{words('section.opening')} {rules[0]}"]
    first = min((case.analysis.anchor(ask) for ask, _ in points), key=lambda block: block.index)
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
    for_trouble = (ask.if_missing or ask.condition or _is_for_trouble(ask) for ask in asks)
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
