"""Gives questions, approvals and hand-offs a branch for when nobody is there.

One point gets one sentence beside it; several share one section. An approval only ever gets a stop.
"""

from collections.abc import Iterator, Sequence

from ...model import Finding
from ...read.document import Block, Role, Sentence
from ...read.markdown.roles import NUMBERING, opening_condition
from ...read.prose.clauses import parse
from ...read.prose.facts import Asks, DeclaresMode, Guard, Shapes
from ...read.prose.lexicon import content_words
from .case import Case
from .draft import Draft, joined, words
from .layout import in_a_step, step_name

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
_PLAIN, _PLAIN_ALONE = 0.8, 0.6
"""How sure the tagger must be of a wait, among others and as the only one."""
_LONGEST_SEQUEL, _LONGEST_GATE = 80, 400


def draft_branches(case: Case) -> Iterator[Draft]:
    if case.report.interactive_by_design or is_conversation(case) or not _is_a_job(case):
        return
    points = [point for point in case.found(Asks, *QUESTION_RULES) if not point[0].insists]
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


def is_conversation(case: Case) -> bool:
    """An interview has no unattended form that a paragraph could give it."""
    points = case.found(Asks, *QUESTION_RULES)
    return any(finding.always and _does(ask, "dialogue") for ask, finding in points)


def _does(ask: Asks, *acts: str) -> bool:
    return ask.sentence is not None and ask.sentence.does(*acts)


def _has_unattended_mode(case: Case) -> bool:
    analysis = case.analysis
    return (
        bool(analysis.facts(DeclaresMode))
        or any(guard.general for guard in analysis.facts(Guard))
        or any("unattended" in section.topics for section in analysis.document.sections)
    )


def _is_plain(ask: Asks, alone: bool) -> bool:
    """Whether it surely turns to a person. Less is enough to report, but not to edit."""
    block, sentence = ask.block, ask.sentence
    if sentence is None or sentence.does("fail") or block.quoted or block.kind == "code":
        return False
    if block.role is not Role.INSTRUCTION or (block.kind == "row" and not _is_for_trouble(ask)):
        return False
    # A branch beside a bare question would be read out with it.
    is_bare = sentence.plain.rstrip().endswith("?") and not parse(sentence).uses("ask")
    return not is_bare and sentence.acts["waits"] >= (_PLAIN_ALONE if alone else _PLAIN)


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
    block = ask.block
    last = block.children[-1] if block.children else block
    later = [other for other in block.section.blocks if other.index == last.index + 1]
    if any(s.may("go-on", "guess", "fallback") for s in _sentences(block, *later)):
        return True
    if ask.kind == "ask" and any(s.does("absence", "fail") for b in later for s in b.sentences[:1]):
        return True
    if ask.sentence and any(c.link == "OR" and c.ordered for c in parse(ask.sentence).clauses):
        return True
    # A further bullet would be read as one more option.
    return _is_menu(ask) and bool(block.marker) and any(child.marker for child in block.children)


def _is_menu(ask: Asks) -> bool:
    """Whether options to pick from are listed under it, or go into an ask tool."""
    items = [child for child in ask.block.children if child.marker]
    is_choice = not ask.words.isdisjoint(("option", "choice", "choose", "pick", "select"))
    return bool(ask.tool) or (is_choice and not any("?" in item.text for item in items))


def _sentences(block: Block, *others: Block) -> list[Sentence]:
    return [sentence for each in (block, *block.children, *others) for sentence in each.sentences]


def _has_room(ask: Asks) -> bool:
    """Whether a sentence at the end of the paragraph would still be read as about this point."""
    later = [sentence for sentence in ask.block.sentences if sentence.at.start >= ask.at.end]
    if sum(len(sentence.text) for sentence in later) > _LONGEST_SEQUEL:
        return False
    if any(sentence.may("absence") or parse(sentence).condition for sentence in later):
        return False
    return ask.kind == "ask" or len(ask.block.text) <= _LONGEST_GATE


def _hides_approval(ask: Asks) -> bool:
    """ "Are you sure?" must not be answered from the request like any other question."""
    is_consent = any(s.may("approval") or s.does("destructive") for s in _sentences(ask.block))
    return ask.kind == "ask" and is_consent


def _way_out(ask: Asks, finding: Finding) -> str:
    if ask.kind == "approval":
        return "confirmation" if ask.words & {"confirm", "confirmation"} else "approval"
    if ask.kind == "handoff":
        return "missing" if _does(ask, "missing") else "handoff"
    if _hides_approval(ask):
        return "approval"
    if _states_default(ask):
        return "default" if ask.block.children else "own-default"
    if _is_last_resort(ask.block):
        return "missing"
    if finding.rule == "interactive/ask":
        is_list = len(ask.block.children) > 1 and not _is_menu(ask)
        return "answers" if is_list or "question" in ask.words else "answer"
    if ask.sentence and parse(ask.sentence).has("unclear"):
        return "unclear"
    return "missing" if ask.if_missing else "open"


def _is_last_resort(block: Block) -> bool:
    """The end of a list such as "If a path is given, use it. If not, look here. Ask"."""
    earlier = [other for other in block.section.blocks if other.index < block.index]
    return bool(block.marker and earlier and earlier[-1].marker and opening_condition(earlier[-1]))


def _states_default(ask: Asks) -> bool:
    return any("default" in content_words(sentence.plain) for sentence in _sentences(ask.block))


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
    if any(_states_default(ask) for ask in asks):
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
