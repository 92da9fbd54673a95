"""Reads the orders to go to another step or to leave one out, and finds the step that they name."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from ..document import Block, Document, Role, Section, Sentence
from ..shorten import shorten
from .clauses import Clause, parse, wording
from .facts import Jumps, Skips
from .lexicon import says
from .nearby import neighbours

_STEP_WORDS = ("tep", "hase", "tage")
_NAMES_A_STEP = re.compile(r"(?:tep|hase|tage)s? +\d")
_LABEL = re.compile(r"^\W*\w+ +\d+\s*[:.—–]")
_ARROW = re.compile(r"(?:→|->) *(step|phase|stage) +(\d\w*(?:\.\d+)?)\W*$", re.I)
_MAY_TURN = re.compile(r"[Ss]kip|(?:[Gg]o|[Jj]ump) (?:\w+ )?to|[Oo]nly \w+ this (?:step|phase)")
_SKIPPED = re.compile(
    r"""skip\ (?:this\ (?:step|phase|section)|the\ (?P<next>next)\ step
      |(?P<word>step|phase|stage)s?\ (?P<first>\d\w?(?:\.\d+)?)(?:-(?P<last>\d\d?))?)
      |(?P<only>(?:run|do)\ this\ (?:step|phase))""",
    re.I | re.X,
)
_SKIPPED_TITLE = re.compile(r"\(skip (?:if|when) ([^)]+)\)", re.I)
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
        """The step with a number. Of several, it is the next one, in the same section if any."""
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
    """The list item or section that "this step" means in a block."""
    item = next((outer for outer in block.outwards() if outer.number), None)
    return item or (block.section if block.section.level > 1 else None)


def read_jumps(document: Document) -> list[Jumps | Skips]:
    sentences = document.that_mention(*_STEP_WORDS, "skip", "go ", "jump ")
    naming = [s for s in sentences if _NAMES_A_STEP.search(s.plain) or _MAY_TURN.search(s.plain)]
    orders = [s for s in naming if s.block.role is Role.INSTRUCTION]
    found = list(_turns(document, orders)) if orders else []
    for section in document.sections:
        stated = _SKIPPED_TITLE.search(section.title)
        if (
            stated
            and section.blocks
            and "--" not in stated[1]
            and "unattended" not in section.topics
        ):
            otherwise = f"unless {stated[1]}"
            found.append(
                Skips(at=section.at, block=section.blocks[0], target=section, otherwise=otherwise)
            )
    return found


def has_other_ways_in(document: Document, jumps: list[Jumps | Skips]) -> bool:
    """Whether a step is named in words that are no known jump, and may be entered by them."""
    sentences = document.that_mention(*_STEP_WORDS)
    known = sum(bool(_NAMES_A_STEP.search(j.at.text)) for j in jumps if isinstance(j, Jumps))
    return known < sum(len(_NAMES_A_STEP.findall(_LABEL.sub("", s.plain))) for s in sentences)


def closes_its_step(sentence: Sentence, start: int) -> bool:
    """Whether the order at an offset ends a paragraph that holds plain orders and no case."""
    block = sentence.block
    if block.kind != "paragraph" or block.children or block.sentences[-1] is not sentence:
        return False
    *earlier, own = (parse(other).clauses for other in block.sentences)
    if any(c.marker or c.conditions or c.negated for each in (*earlier, own) for c in each):
        return False
    lead = sentence.plain[:start].strip().lower()
    is_joined = lead in ("", "then", "now") or lead.endswith((" then", " and"))
    is_plain = not re.search("[?:→]", block.plain)
    return is_joined and is_plain and all(each[0].ordered for each in earlier if each)


def _turns(document: Document, sentences: list[Sentence]) -> Iterator[Jumps | Skips]:
    targets = _Targets(document)
    for sentence in sentences:
        for clause in parse(sentence).clauses:
            yield from _skips(clause, targets)
            if jump := _jump(clause, targets):
                yield jump
        if jump := _arrow(sentence, targets):
            yield jump


def _jump(clause: Clause, targets: _Targets) -> Jumps | None:
    sentence, verb = clause.sentence, clause.action
    is_order = clause.orders("jump") or (clause.orders("run") and clause.says("again"))
    if not (verb and is_order and (found := _destination(clause, targets))):
        return None
    target, is_all = found
    is_last = is_all and not sentence.plain[clause.tokens[-1].end :].strip(" .!")
    return Jumps(
        at=clause.at,
        block=sentence.block,
        condition=clause.condition,
        subject=shorten(sentence.plain),
        target=target,
        certain=is_last and closes_its_step(sentence, verb.start),
        after_failure=_follows_a_failure(clause),
    )


def _arrow(sentence: Sentence, targets: _Targets) -> Jumps | None:
    """The jump in "Found → Step 3". The outline "Step 1 → Step 2" has none."""
    arrow = _ARROW.search(sentence.plain)
    case = shorten(sentence.plain[: arrow.start()]) if arrow else ""
    target = arrow and targets.numbered(arrow[1].lower(), arrow[2].lower(), sentence.block)
    if not (target and case) or _NAMES_A_STEP.search(case):
        return None
    return Jumps(
        at=sentence.at,
        block=sentence.block,
        condition=case,
        subject=shorten(sentence.plain),
        target=target,
        after_failure=says(case, "failure"),
    )


def _destination(clause: Clause, targets: _Targets) -> tuple[Section | Block, bool] | None:
    """Where an order to go somewhere leads, and whether it says nothing more."""
    words = [token.text for token in clause.object[:6]]
    for index, word in enumerate(words[:-1]):
        if word in ("step", "steps", "phase", "stage") and words[index + 1][:1].isdigit():
            if {"to", "from", "at", "with"}.isdisjoint(words[:index]) and not clause.does("retry"):
                return None
            number = words[index + 1].partition("-")[0]
            step = targets.numbered(word, number, clause.sentence.block)
            return (step, len(clause.object) == index + 2) if step else None
    named = _TO_A_TITLE.fullmatch(_from_its_verb(clause))
    section = targets.titled(named[1].strip('"`')) if named else None
    return (section, False) if section else None


def _skips(clause: Clause, targets: _Targets) -> Iterator[Skips]:
    """The steps that a clause skips. A skip by flag, or with nobody there, is read as a guard."""
    sentence, block = clause.sentence, clause.sentence.block
    named = _SKIPPED.fullmatch(_from_its_verb(clause)) if clause.orders("skip", "run") else None
    is_a_guard = sentence.unattended or sentence.may("alone") or clause.when("flag", "called")
    if not (named and clause.condition) or is_a_guard:
        return
    stated = re.fullmatch(r"(?:only )?(?:if|when) (.+)", clause.condition)
    otherwise = f"unless {stated[1]}" if stated else "unless it is skipped"
    own = _own_step(block)
    places = [own]
    if named["first"]:
        more = re.findall(r"^(?:,| and) (\d+)", sentence.plain[clause.tokens[-1].end :])
        is_a_run = named["last"] and named["first"].isdecimal()
        run = range(int(named["first"]), int(named["last"]) + 1) if is_a_run else ()
        numbers = [named["first"].lower(), *map(str, run), *more]
        places = [targets.numbered(named["word"].lower(), n, block) for n in numbers]
    elif named["next"]:
        number = own.number or "" if own else ""
        places = (
            [targets.numbered("step", str(int(number) + 1), block)] if number.isdecimal() else []
        )
    for place in filter(None, places):
        when = clause.condition if named["only"] else otherwise
        yield Skips(at=clause.at, block=block, target=place, otherwise=when)


def _from_its_verb(clause: Clause) -> str:
    return wording(clause.sentence, [clause.action, *clause.object]) if clause.action else ""


def _follows_a_failure(clause: Clause) -> bool:
    """Whether a jump is taken on a failure: under such an "if", or a success's "otherwise"."""
    sentence, parent = clause.sentence, clause.sentence.block.parent
    if clause.when("failure") or sentence.does("retry"):
        return True
    if (clause.condition or "").lower() in ("otherwise", "if not"):
        return any(_SUCCESS.search(other.plain) for other in neighbours(sentence, 1, 0))
    return not clause.condition and bool(parent and says(parent.case or "", "failure"))
