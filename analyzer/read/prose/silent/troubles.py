"""Finds the trouble that a sentence provides for, and what it says to do then."""

from dataclasses import dataclass
from enum import Enum, auto

from ..clauses import Clause, Statement, tags_of
from ..facts import Outcome
from ..passage import Passage
from ..phrases import MOST_CLAUSES

Reading = tuple[Outcome, bool]
"""An outcome, and whether it is doubtful that it harms the result."""

TROUBLE = ("failure", "mishap", "absence", "gap", "lack", "denial", "unclear", "emptiness")


class Trouble(Enum):
    BREAKDOWN = auto()
    """ "If the download fails"."""
    NO_TOOL = auto()
    """ "If no linter is installed"."""
    GAP = auto()
    """ "If the ledger has no total"."""
    BRANCH = auto()
    """ "If no season is given", or "if there are no faults": nothing is wrong."""


@dataclass(slots=True)
class Provision:
    """ "If the upload fails" is the case, and "carry on" the response."""

    cases: list[Clause]
    responses: list[Clause]

    @property
    def trouble(self) -> Trouble:
        if not any(map(self._is_a_case, self.cases)):
            return Trouble.BRANCH
        if self.case_has("unequipped") and not self.case_has("supplied", "findable"):
            return Trouble.NO_TOOL
        if any(map(_broke, self.cases)):
            return Trouble.BREAKDOWN
        is_harmless = self.case_has("faults", "of-request", "unclear")
        return Trouble.GAP if any(map(_lacks, self.cases)) and not is_harmless else Trouble.BRANCH

    @property
    def trails(self) -> bool:
        """Whether the case comes after the response, as in "skip it if it is missing"."""
        first = self.cases[0]
        return any(
            response.sentence is first.sentence and response.tokens[0].start < first.tokens[0].start
            for response in self.responses[:1]
        )

    def case_has(self, *tags: str) -> bool:
        return any(case.has(*tags) for case in self.cases)

    def _is_a_case(self, clause: Clause) -> bool:
        """ "On timeout, ..." and "No file: ..." are cases. "Has a timeout, ..." describes."""
        if clause.sentence.block.kind in ("row", "heading") and self.trails:
            return False
        if clause.marker:  # "otherwise" and "only if" pick a branch
            return clause.tokens[0].text not in ("otherwise", "absent", "only when", "only if")
        if "trouble-opener" in clause.tokens[0].tags:
            return True
        is_label = not clause.ordered or _names_a_breakdown(clause)
        return is_label and bool(self.responses) and self.responses[0].link == "COLON"


def is_order(clause: Clause) -> bool:
    """Also with a verb that the grammar does not know, as in "process the rest"."""
    if clause.negated:
        return False
    opening = clause.tokens[0]
    if opening.kind == "ADVERB" and clause.tokens[1:]:
        opening = clause.tokens[1]
    if clause.ordered:
        return not (clause.action and clause.action.form)
    return not opening.tags.isdisjoint(("carrying-on", "deducing", "cutting"))


def provision_in(statement: Statement, passage: Passage) -> Provision | None:
    clauses = statement.clauses[:MOST_CLAUSES]
    if responses := [clause for clause in clauses if clause.when(*TROUBLE)]:
        stated = dict.fromkeys(case for clause in responses for case in clause.conditions)
        return Provision(list(stated), responses)
    if found := _without_an_if(clauses):
        return found
    # The case may be stated alone, with its handling listed below.
    cases = [clause for clause in clauses if clause.marker == "IF" and clause.has(*TROUBLE)]
    if not cases or statement.sentence.block.kind == "row":
        return None
    below = [clause for item in passage.introduced_by(statement) for clause in item.clauses]
    return Provision(cases, below or clauses[clauses.index(cases[-1]) + 1 :])


def continued(provision: Provision, statement: Statement, passage: Passage) -> Provision | None:
    """In "If it fails, do not stop. Use the old copy.", the case reaches the second sentence."""
    if not all(c.ordered and c.negated for c in provision.responses):
        return None
    for following in passage.neighbours(statement, 0, 1):
        if not any(clause.marker == "IF" or clause.says("instead") for clause in following.clauses):
            return Provision(provision.cases, following.clauses[:MOST_CLAUSES])
    return None


def _without_an_if(clauses: list[Clause]) -> Provision | None:
    """ "For stalls with no sign, ...", or "after three failed tries, ..."."""
    for index, case in enumerate(clauses[:2]):
        is_named = case.has("failure", "mishap", "absence", "gap") or case.says("no", "without")
        opens_case = "trouble-opener" in case.tokens[0].tags or (
            len(case.tokens) <= 6 and any(c.link == "COLON" for c in clauses[index + 1 : index + 2])
        )
        is_label = len(case.tokens) <= 3 and _names_a_breakdown(case)
        if is_named and opens_case and (is_label or not case.ordered) and clauses[index + 1 :]:
            return Provision([case], clauses[index + 1 :])
    return None


def _names_a_breakdown(label: Clause) -> bool:
    """ "Rate limited" and "query timeouts" do. "Fail gracefully" and "error paths" do not."""
    is_topic = label.tokens[0].text in ("fail", "error", "failure")
    return label.has("failure", "mishap") and not is_topic


def _broke(case: Clause) -> bool:
    """A file that cannot be read is a breakdown. A point that cannot be proved is an answer."""
    if case.has("inability"):
        return case.has("access") or len(case.tokens) <= 3
    is_denied = "no" in [token.text for token in case.tokens[:4]] and not case.has("mishap")
    return case.has("failure", "mishap") and not is_denied


def _lacks(case: Clause) -> bool:
    if case.has("absence", "gap"):
        return True
    return case.has("lack", "denial") and "findable" in tags_of(case.tokens[1:])
