"""Cuts a sentence into arms: a case, and what is handed over in that case."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ...wordlists import NO_TAGS
from ..clauses import Clause, Statement, tags_of
from ..tokens import Token
from .scope import direct_object, is_path

FIRM_WAYS = frozenset({"form", "in-reply", "destination", "fullness"})
WAYS = FIRM_WAYS | {"medium"}
_A_PATH, _SET_WORDS = "a path", "set words"


@dataclass
class Arm:
    case: list[Token] = field(default_factory=list)
    outcome: list[Token] = field(default_factory=list)
    ways: set[str] = field(default_factory=set)
    """The forms and places that the outcome names."""
    tags: frozenset[str] = NO_TAGS
    """The tags of the outcome's opening words, less its verbs."""
    delivers: bool = False
    """Whether the outcome has a verb of handing over."""

    @property
    def names_form(self) -> bool:
        """Whether one of its ways can hardly be anything but a result's form or place."""
        is_graded = {"how-full", "result"} <= self.tags  # "the full blocker report"
        return is_graded or bool(self.tags & FIRM_WAYS or self.ways & {_A_PATH, _SET_WORDS})

    @property
    def is_other_case(self) -> bool:
        """Whether it opens with "otherwise", "if not" or the like."""
        is_denial = any(token.kind == "NOT" for token in self.case[1:3]) and len(self.case) <= 4
        return is_denial or "contrast" in tags_of(self.case[:1])


def arms(statement: Statement) -> Iterator[Arm]:
    arm = Arm()
    for clause in statement.clauses:
        if arm.outcome and _is_label(clause, arm):
            arm = Arm(case=arm.case + arm.outcome)
        elif arm.outcome and _starts_arm(clause, arm):
            yield arm
            is_alternative = clause.link == "OR" and bool(arm.case)
            arm = Arm(case=clause.tokens[:1] if is_alternative else [])
        case, outcome = _split(clause, opens=not arm.outcome)
        arm.case += case
        if outcome and not clause.negated:
            is_verb = clause.ordered and len(outcome) > 1
            arm.tags |= tags_of([t for t in outcome[:14] if not (is_verb and t is clause.action)])
            arm.outcome += outcome
            arm.delivers = arm.delivers or _delivers(clause, outcome)
            arm.ways |= _ways(clause, outcome)
    yield arm


def _is_label(clause: Clause, arm: Arm) -> bool:
    """In "One match: a full profile", what stands before the colon is the case."""
    is_short = clause.link == "COLON" and not arm.case and len(arm.outcome) <= 5
    is_name = "code" in arm.tags or "adding" in arm.outcome[0].tags  # a field, or "Include:"
    return is_short and not (arm.delivers or arm.ways or is_name)


def _starts_arm(clause: Clause, arm: Arm) -> bool:
    if clause.link == "STOP" or "contrast" in clause.tokens[0].tags:
        return True
    if not (arm.case and arm.ways):
        return False
    is_joined = clause.link in ("COMMA", "AND")
    return bool(_split(clause, opens=True)[0]) if is_joined else _is_alternative(clause, arm)


def _is_alternative(clause: Clause, arm: Arm) -> bool:
    """ "A table if there are many, or a list", but not "if there are many, a table or a list"."""
    return clause.link == "OR" and arm.case[0].start > arm.outcome[0].start


def _split(clause: Clause, opens: bool) -> tuple[list[Token], list[Token]]:
    """The words of a clause that state a case, and those that say what is done."""
    tokens = clause.tokens
    if opens and "contrast" in tokens[0].tags:
        return tokens[:1], tokens[1:]
    if clause.marker in ("IF", "UNLESS") or (opens and clause.marker == "WITHOUT"):
        end = clause.find("ends-as") if clause.has("ends-as") and opens else 0  # no comma after it
        return (tokens[:end], tokens[end:]) if end > 2 else (tokens, [])
    if clause.marker:
        return [], []
    if opens and clause.link != "COLON" and _opens_with_case(clause):
        verbs = (i for i in range(1, len(tokens)) if _is_verb(tokens, i))
        end = next(verbs, len(tokens))
        return tokens[:end], tokens[end:]
    for index, token in enumerate(tokens[1:], 1):  # "a table for long lists", "a link on success"
        near = tags_of(tokens[index : index + 3])
        is_case = (token.text == "for" and "size" in near and "each" not in near) or (
            token.text == "on" and "turnout" in near
        )
        if is_case or (token.text == "where" and "code" not in near and clause.has("turns-up")):
            return tokens[index:], tokens[:index]
    return [], tokens


def _opens_with_case(clause: Clause) -> bool:
    """ "For a public repository…" or "Short answers…", but not "For each file…"."""
    if clause.link == "OR" or clause.has("each") or (clause.ordered and not clause.actor):
        return False
    is_subject = clause.has("ends-as") and clause.find("ends-as") > 1  # "a refund gets a letter"
    if clause.tokens[0].text == "in" and not clause.action and len(clause.tokens) > 4:
        return False  # a place, more often than a case
    if clause.tokens[0].text == "for" and "code" in tags_of(clause.tokens[1:2]):
        return False  # "for `review`" names a mode, which the caller picks
    return (
        is_subject or "case-opener" in clause.tokens[0].tags or "size" in tags_of(clause.tokens[:2])
    )


def _is_verb(tokens: list[Token], index: int) -> bool:
    """Whether a word such as "report" or "gets" is followed by what a verb would be."""
    after = tokens[index + 1 : index + 2]
    is_followed = any(t.tags & {"after-verb", "in-reply", "handing", "code"} for t in after)
    tags = tokens[index].tags
    return "ends-as" in tags or (is_followed and not tags.isdisjoint(("handing", "takes-form")))


def _delivers(clause: Clause, outcome: list[Token]) -> bool:
    if clause.actor_is("others", "person") and clause.tokens[0] is outcome[0]:
        return False
    verb = clause.action if clause.ordered or clause.auxiliary else None
    if verb and verb in outcome and "handing" in verb.tags:
        return True
    is_cased = outcome[0] is not clause.tokens[0]
    return (is_cased and "handing" in tags_of(outcome[:3])) or "ends-as" in tags_of(outcome)


def _ways(clause: Clause, outcome: list[Token]) -> set[str]:
    is_led_by_verb = outcome[0] is clause.action or outcome[0] is not clause.tokens[0]
    named = outcome[1:14] if is_led_by_verb and len(outcome) > 1 else outcome[:14]
    ways = {
        (after if token.text in ("a", "an", "the") else token).text.removesuffix("s")
        for token, after in pairwise([*named, *named[-1:]])
        if token.tags & WAYS
    }
    if "stored" in tags_of(outcome) and any(map(is_path, outcome[:10])):
        ways.add(_A_PATH)
    if not ways and clause.says("print", "printed", "display", "paste"):
        ways.add("inline")
    if not ways and clause.orders("deliver") and clause.object and clause.says("return", "deliver"):
        ways.update(token.text for token in direct_object(clause)[-1:])
    if (clause.orders("reply") or clause.says("say")) and "quote" in tags_of(clause.object[:2]):
        ways.add(_SET_WORDS)
    return ways
