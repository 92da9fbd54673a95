"""Reads the orders to go to another step or to leave one out, and finds the step that they name."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from ..document import Block, Document, Role, Section, Sentence
from .clauses import Clause, wording
from .facts import Jumps, Skips
from .lexicon import says
from .passage import Passage, neighbours, shorten

_NAMES_A_STEP = re.compile(r"(?:tep|hase|tage)s? +\d")
_LABEL = re.compile(r"^\W*\w+ +\d+\s*[:.—–]")
_ARROW = re.compile(r"(?:→|->) *(step|phase|stage) +(\d\w*(?:\.\d+)?)\W*$", re.I)
_MAY_TURN = re.compile(r"[Ss]kip|(?:[Gg]o|[Jj]ump) (?:\w+ )?to")
_SKIPPED = re.compile(
    r"skip (?:this (?:step|phase|section)|(step|phase|stage) (\d\w*(?:\.\d+)?))", re.I
)
_TO_A_TITLE = re.compile(r"(?:skip|go|jump) (?:\w+ )?to (?:the )?(.+?)(?: section| below)?", re.I)
_SUCCESS = re.compile(r"\b(?:succeeds?|succeeded|successful|works|worked)\b")


class _Targets:
    def __init__(self, document: Document) -> None:
        self._numbered: dict[tuple[Section | None, str | None], list[Section | Block]]
        self._numbered = defaultdict(list)
        self._titled: dict[str, Section] = {}
        for section in document.sections:
            if section.role is Role.INSTRUCTION:
                self._numbered[None, section.number].append(section)
                self._titled.setdefault(section.title.lower(), section)
                for block in section.blocks:
                    if not (block.parent and block.parent.marker):
                        self._numbered[section, block.number].append(block)

    def numbered(self, word: str, number: str, origin: Block) -> Section | Block | None:
        """Of several with one number, one in the same section is meant, and the next of those."""
        headed = self._numbered.get((None, number))
        listed = self._numbered.get((origin.section, number)) if word.startswith("step") else None
        found = (headed if origin.section.number else listed) or listed or headed
        if not found:
            return None
        following = bisect_left(found, origin.at.end, key=lambda place: place.at.start)
        return found[min(following, len(found) - 1)]

    def titled(self, title: str) -> Section | None:
        return self._titled.get(title.lower()) if title else None


def _own_step(block: Block) -> Section | Block | None:
    """What "this step" means in a block."""
    item = next((outer for outer in block.outwards() if outer.number), None)
    return item or (block.section if block.section.level > 1 else None)


def read_jumps(passage: Passage, sentences: list[Sentence]) -> list[Jumps | Skips]:
    naming = [s for s in sentences if _NAMES_A_STEP.search(s.plain) or _MAY_TURN.search(s.plain)]
    orders = [s for s in naming if s.block.role is Role.INSTRUCTION]
    return list(_turns(passage, orders)) if orders else []


def has_other_ways_in(sentences: list[Sentence], jumps: list[Jumps | Skips]) -> bool:
    """Whether a step is named in words that are no known jump, and may be entered by them."""
    known = sum(bool(_NAMES_A_STEP.search(jump.at.text)) for jump in jumps)
    return known < sum(len(_NAMES_A_STEP.findall(_LABEL.sub("", s.plain))) for s in sentences)


def closes_its_step(sentence: Sentence, passage: Passage) -> bool:
    """Whether its last order ends a paragraph that holds plain orders and states no case."""
    block = sentence.block
    if block.kind != "paragraph" or block.children or block.sentences[-1] is not sentence:
        return False
    statements = list(map(passage.statement, block.sentences))
    *earlier, last = statements[-1].clauses
    if any(c.marker or c.conditions or c.negated for s in statements for c in s.clauses):
        return False
    lead = sentence.plain[: last.action.start if last.action else None].strip().lower()
    is_joined = lead.endswith((" then", " and")) if earlier else lead in ("", "then", "now")
    is_plain = not re.search("[?:→]", block.plain)
    return (
        is_joined and is_plain and all(s.clauses[0].ordered for s in statements[:-1] if s.clauses)
    )


def _turns(passage: Passage, sentences: list[Sentence]) -> Iterator[Jumps | Skips]:
    targets = _Targets(passage.document)
    for sentence in sentences:
        block, subject = sentence.block, shorten(sentence.plain)
        for clause in passage.statement(sentence).clauses:
            if skip := _skip(clause, targets):
                yield skip
            elif clause.orders("jump") and (found := _destination(clause, targets)):
                target, is_all = found
                is_last = is_all and not sentence.plain[clause.tokens[-1].end :].strip(" .!")
                yield Jumps(
                    at=clause.at,
                    block=block,
                    condition=clause.condition,
                    subject=subject,
                    target=target,
                    certain=is_last and closes_its_step(sentence, passage),
                    after_failure=_follows_a_failure(clause),
                )
        # "Found → Step 3", but not the outline "Step 1 → Step 2".
        arrow = _ARROW.search(sentence.plain)
        case = sentence.plain[: arrow.start()] if arrow else ""
        is_case = arrow and case.strip() and not _NAMES_A_STEP.search(case)
        if (
            arrow
            and is_case
            and (to := targets.numbered(arrow[1].lower(), arrow[2].lower(), block))
        ):
            yield Jumps(
                at=sentence.at, block=block, condition=shorten(case), subject=subject, target=to
            )


def _destination(clause: Clause, targets: _Targets) -> tuple[Section | Block, bool] | None:
    """Where an order to go somewhere leads, and whether it says nothing more."""
    words = [token.text for token in clause.object[:6]]
    for index, word in enumerate(words[:-1]):
        if word in ("step", "steps", "phase", "stage") and words[index + 1][:1].isdigit():
            if {"to", "from", "at"}.isdisjoint(words[:index]) and not clause.does("retry"):
                return None
            number = words[index + 1].partition("-")[0]
            step = targets.numbered(word, number, clause.sentence.block)
            return (step, len(clause.object) == index + 2) if step else None
    named = _TO_A_TITLE.fullmatch(_from_its_verb(clause))
    section = targets.titled(named[1].strip('"`')) if named else None
    return (section, False) if section else None


def _skip(clause: Clause, targets: _Targets) -> Skips | None:
    """What is skipped by a flag, or with nobody there, is a guard's business."""
    sentence, block = clause.sentence, clause.sentence.block
    skipped = _SKIPPED.fullmatch(_from_its_verb(clause)) if clause.orders("skip") else None
    is_a_guard = sentence.unattended or sentence.may("alone") or clause.when("flag", "called")
    if not (skipped and clause.condition) or is_a_guard:
        return None
    word, number = (text.lower() for text in skipped.groups(""))
    target = targets.numbered(word, number, block) if word else _own_step(block)
    if target is None:
        return None
    stated = re.fullmatch(r"(?:only )?(?:if|when) (.+)", clause.condition)
    otherwise = f"unless {stated[1]}" if stated else "unless it is skipped"
    return Skips(at=clause.at, block=block, target=target, otherwise=otherwise)


def _from_its_verb(clause: Clause) -> str:
    return wording(clause.sentence, [clause.action, *clause.object]) if clause.action else ""


def _follows_a_failure(clause: Clause) -> bool:
    """By its own "if", by that of its list item, or as the "otherwise" to a success."""
    sentence, parent = clause.sentence, clause.sentence.block.parent
    if clause.when("failure") or sentence.does("retry"):
        return True
    if (clause.condition or "").lower() in ("otherwise", "if not"):
        return any(_SUCCESS.search(other.plain) for other in neighbours(sentence, 1, 0))
    return not clause.condition and bool(parent and says(parent.case or "", "failure"))
