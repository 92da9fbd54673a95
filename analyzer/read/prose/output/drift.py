"""Reads what lets a result's shape, wording or place differ between runs."""

from collections.abc import Callable, Iterator

from ...document import Block, Role, Sentence
from ...facts import Fact
from ..clauses import Statement
from ..facts import DriftKind, Drifts
from ..passage import Passage, shorten
from .branches import (
    borrows_template,
    differs_by_case,
    differs_by_size,
    either_path,
    either_place,
    replaces_result,
)
from .fitting import chooses_by_case, mirrors_something, orders_a_fit, states_a_fit
from .latitude import (
    declared_loose,
    form_for_each_case,
    grants_leeway,
    offers_forms,
    offers_list,
    to_taste,
)
from .layouts import tables_of_cases, template_remarks
from .optional_parts import (
    adds_parts,
    adds_second_result,
    drops_parts,
    is_optional_item,
    keeps_what_applies,
)
from .scope import caller_selects, of_result, of_something_else
from .wording import any_place, asks_for_prose, free_wording, signs_off_without_result

_WAY = "form|in-reply|destination|fullness"
_OF_A_RESULT = (
    "page-part",
    "page-shape",
    "in-reply",
    "destination",
    "any-shape",
    "somewhere",
    "decision",
    "machine-form",
)
_OPEN_TO_CHANGE = ("also", "one-of", "to-taste", "loose", "has-nothing")
_TERSE = 13  # tokens
_Reader = Callable[[Statement], bool | None]
# Each reader of a lone sentence: the kind of drift that it finds, and its cues between commas.
_READERS: tuple[tuple[DriftKind, _Reader, str], ...] = (
    ("wording", free_wording, "own-words|for-instance decision"),
    ("place", any_place, "somewhere !write|!skip|!choose|suffices"),
    ("omits", drops_parts, "dropping part|small-part irrelevant|IF|UNLESS|size"),
    ("omits", drops_parts, "NOT part has-nothing"),
    ("omits", keeps_what_applies, "part|!deliver strict irrelevant|part, not-every page-part"),
    ("omits", adds_parts, "adding IF part|small-part|helpful|illustration, adding to-taste"),
    ("omits", adds_second_result, "also IF !deliver"),
    ("taste", declared_loose, "shape|extent unfixed|loose|slavishly, loose !substitute adapt"),
    ("taste", to_taste, "free-hand|befitting shape|arranging|part, any-shape"),
    ("taste", orders_a_fit, "fitting shape|extent|page-shape, !adapt result|write-up|by-case"),
    ("taste", chooses_by_case, "by-case shape|one-of|arranging|form|!deliver|!offer"),
    ("taste", states_a_fit, "fitted|differing, hinges shape|extent"),
    ("taste", grants_leeway, "leeway shape|extent|form|page-part|illustration"),
    ("taste", mirrors_something, "mirroring shape|extent|result model-at-hand"),
    (
        "taste",
        offers_forms,
        "form|destination OR !deliver|!substitute|!write|ends-as|suffices|may-be",
    ),
    ("taste", form_for_each_case, "form IF|contrast AND|colon"),
    ("taste", offers_list, "one-of !reply colon"),
    ("branches", differs_by_size, f"size handing|suffices|is-enough {_WAY}|shape"),
    ("branches", replaces_result, "instead IF handing, !substitute machine-form IF"),
    ("branches", borrows_template, "IF template|page-shape turns-up !load|!substitute|!fill"),
    ("branches", either_path, "!write OR code"),
    ("branches", either_place, "handing OR in-reply|fullness|form|destination"),
)
_BRANCH_CUES = (
    f"IF|size|contrast handing|ends-as {_WAY}|medium",
    f"!case-opener handing|ends-as {_WAY}",
    f"size takes-form|colon {_WAY}",
    "IF|!case-opener stored|!reply code",
)


def read_drift(passage: Passage) -> Iterator[Fact]:
    # One finding speaks for its paragraph: the first sure one.
    found: dict[Block, Drifts] = {}
    for fact in sorted(_in_sentences(passage), key=lambda f: (f.doubtful, f.at.start)):
        found.setdefault(fact.block, fact)
    yield from found.values()
    for sentence, sure in template_remarks(passage):
        yield _fact(sentence, "omits", sure)
    for sentence in tables_of_cases(passage):
        yield _fact(sentence, "branches", sure=False)  # the caller mostly picks the row
    if passage.count("machine-form"):
        prose = passage.having("narrated result !deliver", "prose-form around-reply")
        yield from (_fact(s.sentence, "prose") for s in prose if asks_for_prose(s))


def _in_sentences(passage: Passage) -> Iterator[Drifts]:
    for kind, read, cues in _READERS:
        for statement in _unselected(passage, *cues.split(", ")):
            if kind == "taste" and statement.sentence.block.kind == "row":
                continue  # a cell describes; it seldom orders
            if (sure := read(statement)) is not None:
                yield _fact(statement.sentence, kind, sure and _is_telling(statement))
    for statement in _unselected(passage, "to-taste", "page-part IF|default"):
        if is_optional_item(statement, passage.leading(statement)):
            yield _fact(statement.sentence, "omits")
    for statement in _unselected(passage, "sign-off curt|points-back"):
        if signs_off_without_result(statement, passage.neighbours(statement, 2, 0)):
            yield _fact(statement.sentence, "scattered")
    for statement in _unselected(passage, *_BRANCH_CUES):
        following = _following(statement, passage)
        if following and caller_selects(following):
            continue
        if (sure := differs_by_case(statement, following)) is not None:
            is_telling = _is_telling(statement) or bool(following and _is_telling(following))
            yield _fact(statement.sentence, "branches", sure and is_telling)


def _is_telling(statement: Statement) -> bool:
    """With no word for a result or its parts, a long sentence is mostly about something else."""
    names_result = of_result(statement) or statement.has(*_OF_A_RESULT)
    forms = {token.text for token in statement.tokens if "form" in token.tags}
    is_terse_order = len(statement.tokens) <= _TERSE and (
        statement.has(*_OPEN_TO_CHANGE) or bool(statement.orders("reply", "write", "choose"))
    )
    return (names_result or len(forms) > 1 or is_terse_order) and not statement.rambles


def _unselected(passage: Passage, *cues: str) -> Iterator[Statement]:
    """The cued sentences, less those about a product or about a format that the caller picks."""
    for statement in passage.having(*cues):
        if caller_selects(statement) or of_something_else(statement):
            continue
        if statement.clauses and not statement.orders("ask"):
            yield statement


def _following(statement: Statement, passage: Passage) -> Statement | None:
    """The next sentence of its paragraph, or else the first of the next item in its list."""
    if after := passage.neighbours(statement, 0, 1):
        return after[0]
    block = statement.sentence.block
    for other in passage.document.blocks[block.index + 1 : block.index + 2]:
        is_sibling = other.section is block.section and other.parent is block.parent
        if is_sibling and other.sentences and other.role is Role.INSTRUCTION:
            return passage.statement(other.sentences[0])
    return None


def _fact(sentence: Sentence, kind: DriftKind, sure: bool = True) -> Drifts:
    subject = shorten(sentence.text.strip("*_()[] "))
    return Drifts(
        at=sentence.at, block=sentence.block, kind=kind, subject=subject, doubtful=not sure
    )
