"""Reads jumps, loops and exits."""

import re
from collections.abc import Iterator

from ..document import Block, Role, Section, Sentence
from ..facts import Fact
from .clauses import Clause, wording
from .facts import Bounds, Exits, Jumps, Repeats, Skips
from .lexicon import says
from .passage import Passage, introduced_by, neighbours, shorten
from .targets import Targets, own_step

_NAMES_A_STEP = re.compile(r"(?:tep|hase|tage)s? +\d")
_LABEL = re.compile(r"^\W*\w+ +\d+\s*[:.—–]")
_NAMES_DATA = re.compile(r"JSON|json|[{\[]")
_COUNTS_FAILURES = re.compile(r"\b(?:\d+|two|three|four|five|second|third) (?:\w+ )?failures?\b")
_ARROW = re.compile(r"(?:→|->) *(step|phase|stage) +(\d\w*(?:\.\d+)?)\W*$", re.I)
_MAY_TURN = re.compile(r"[Ss]kip|(?:[Gg]o|[Jj]ump) (?:\w+ )?to")
_SKIPPED = re.compile(
    r"skip (?:this (?:step|phase|section)|(step|phase|stage) (\d\w*(?:\.\d+)?))", re.I
)
_TO_A_TITLE = re.compile(r"(?:skip|go|jump) (?:\w+ )?to (?:the )?(.+?)(?: section| below)?", re.I)
_STOP = re.compile(
    r"\W*(?:then |now )?(?:(?:stop|halt)|(?:stop|halt|end|finish|exit) (here))\W*", re.I
)
_ENDS_THE_RUN = re.compile(
    r"\b(?:stop|halt|end|finish|exit) the (?:run|skill)(?: here| now)?\W*$", re.I
)
_SUCCESS = re.compile(r"\b(?:succeeds?|succeeded|successful|works|worked)\b")


def read_control(passage: Passage) -> Iterator[Fact]:
    sentences = [s for b in passage.document.blocks if b.kind != "heading" for s in b.sentences]
    naming = [s for s in sentences if _NAMES_A_STEP.search(s.plain) or _MAY_TURN.search(s.plain)]
    orders = [s for s in naming if s.block.role is Role.INSTRUCTION]
    turns = list(_turns(passage, orders)) if orders else []
    jumps = [turn for turn in turns if isinstance(turn, Jumps)]
    # A step that is named in other words may be entered by them.
    named = sum(len(_NAMES_A_STEP.findall(_LABEL.sub("", s.plain))) for s in naming)
    for jump in jumps:
        jump.certain &= len(jumps) >= named
    yield from turns
    if jumps or passage.that_do("retry"):
        yield from (Bounds(at=s.at, block=s.block) for s in sentences if _is_bound(s))
    ending = passage.that_do("fail", "finish", "quiet-exit")
    final = [s for s in sentences if _is_final(s, passage) and not s.unattended]
    for sentence in dict.fromkeys([*ending, *final]):
        if sentence in final or not (sentence.does("waits", "halt") or sentence.unattended):
            yield _exit(passage, sentence, certain=sentence in final)
    for sentence in passage.that_do("retry"):
        yield Repeats(
            at=sentence.at,
            block=sentence.block,
            condition=passage.statement(sentence).condition,
            subject=shorten(sentence.plain),
            unbounded=not _is_bounded_nearby(sentence),
        )


def _exit(passage: Passage, sentence: Sentence, certain: bool) -> Exits:
    block = sentence.block
    shown = " ".join(part.text for part in (block, *block.children))
    in_words = says(block.plain, "reply") and not _NAMES_DATA.search(shown)
    is_normal = (sentence.does("finish") or in_words) and not says(sentence.plain, "failure")
    return Exits(
        at=sentence.at,
        block=block,
        condition=passage.condition(sentence),
        failure=sentence.does("fail") and not is_normal,
        certain=certain,
        reply=shorten(sentence.plain) if in_words else "",
    )


def _is_final(sentence: Sentence, passage: Passage) -> bool:
    """ "Stop here", but not "stop the server", or the "stop" of "stop, and wait for a yes"."""
    block = sentence.block
    stop = _STOP.fullmatch(sentence.plain) if len(block.sentences) == 1 else None
    if not (stop or _ENDS_THE_RUN.search(sentence.plain)) or block.conditional:
        return False
    if block.role is not Role.INSTRUCTION or not _closes_its_step(sentence, passage):
        return False
    later = passage.document.blocks[block.index + 1 : block.index + 3]
    waits = [s for other in later for s in other.sentences if s.may("waits")]
    if stop and waits:
        asks_only = (s.does("ask") and not passage.statement(s).uses("wait") for s in waits)
        return bool(stop[1]) and all(asks_only) and block.number != "1"
    return True


def _closes_its_step(sentence: Sentence, passage: Passage) -> bool:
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


def _is_bound(sentence: Sentence) -> bool:
    text = sentence.plain.replace("times out", "")
    return says(text, "bound") or bool(_COUNTS_FAILURES.search(text))


def _turns(passage: Passage, sentences: list[Sentence]) -> Iterator[Jumps | Skips]:
    targets = Targets(passage.document)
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
                    certain=is_last and _closes_its_step(sentence, passage),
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


def _destination(clause: Clause, targets: Targets) -> tuple[Section | Block, bool] | None:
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


def _skip(clause: Clause, targets: Targets) -> Skips | None:
    """What is skipped by a flag, or with nobody there, is a guard's business."""
    sentence, block = clause.sentence, clause.sentence.block
    skipped = _SKIPPED.fullmatch(_from_its_verb(clause)) if clause.orders("skip") else None
    is_a_guard = sentence.unattended or sentence.may("alone") or clause.when("flag", "called")
    if not (skipped and clause.condition) or is_a_guard:
        return None
    word, number = (text.lower() for text in skipped.groups(""))
    target = targets.numbered(word, number, block) if word else own_step(block)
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


def _is_bounded_nearby(sentence: Sentence) -> bool:
    nearby = [*neighbours(sentence, 2, 2), *introduced_by(sentence)]
    return any(other.does("fail") or says(other.plain, "bound") for other in nearby)
