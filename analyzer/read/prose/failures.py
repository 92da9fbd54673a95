"""Reads what a skill says to do when something fails or is absent."""

from collections.abc import Iterator

from ..facts import Fact
from .clauses import Clause, Statement, tags_of
from .control import ends_run
from .facts import Handles, Outcome
from .lexicon import content_words
from .passage import Passage, shorten

_TROUBLE = ("failure", "absence", "lack", "unclear", "emptiness")
_RESPONSES = "!ask|!stop|!guess|!skip|!proceed|!substitute|!report"
_CUES = (
    f"failure|absence|unclear|emptiness|lack IF|UNLESS|WITHOUT {_RESPONSES}|!write",
    "failure|absence IF colon",
    f"failure|absence|emptiness|unclear {_RESPONSES}|success|result-verb",
    "lack supplied|argument !ask|!stop|!substitute|!report|!guess|result",
    "default supplied|argument|absence|IF",
    "quietly|if-present|empty-subject",
    "!guess plausible",
)


def read_failures(passage: Passage) -> Iterator[Fact]:
    for statement in passage.having(*_CUES):
        if handled := _handling(statement, passage):
            yield handled


def _handling(statement: Statement, passage: Passage) -> Handles | None:
    cases, responses = _cases_and_responses(statement, passage)
    outcome = _outcome(responses, cases) or _outcome_without_if(statement)
    if outcome is None:
        return None
    trouble = tags_of([t for case in cases for t in case.tokens]) if cases else statement.tags
    nearby = [statement, *passage.neighbours(statement, 0, 2), *passage.introduced_by(statement)]
    return Handles(
        at=statement.sentence.at,
        block=statement.sentence.block,
        condition=next((clause.condition for clause in responses if clause.condition), None),
        outcome=outcome,
        subject=shorten(statement.sentence.text),
        words=content_words(statement.sentence.text),
        failure="failure" in trouble,
        reported=outcome in ("report", "stop") or any(map(_reports, nearby)),
        hushed=any(map(_hushes, nearby[:2])) and not any(map(_orders_report, nearby)),
        doubtful=_is_doubtful(outcome, trouble, responses, statement),
    )


def _cases_and_responses(
    statement: Statement, passage: Passage
) -> tuple[list[Clause], list[Clause]]:
    responses = [clause for clause in statement.clauses if clause.when(*_TROUBLE)]
    if responses:
        return [case for clause in responses for case in clause.conditions], responses
    # The case may be stated alone, with its handling listed below.
    cases = [c for c in statement.clauses if c.marker == "IF" and c.has(*_TROUBLE)]
    return cases, [c for s in passage.introduced_by(statement) if cases for c in s.clauses]


def _outcome(responses: list[Clause], cases: list[Clause]) -> Outcome | None:
    orders = [clause for clause in responses if clause.ordered and not clause.negated]
    if any(order.does("ask") or order.has("ask-tool") for order in orders):
        return "ask"
    if any(map(ends_run, orders)):
        return "stop"
    if any(map(_checked_nothing, cases)) and any(map(_calls_it_success, orders)):
        return "pass"
    outcomes: tuple[tuple[Outcome, tuple[str, ...]], ...] = (
        ("guess", ("guess",)),
        ("skip", ("skip", "proceed")),
        ("substitute", ("substitute",)),
        ("report", ("report", "write")),
    )
    for outcome, verbs in outcomes:
        if any(order.does(*verbs) for order in orders):
            return outcome
    return "report" if any(c.has("code", "quote") and c.has("result") for c in responses) else None


def _checked_nothing(case: Clause) -> bool:
    """No diff or no tests means that nothing was checked. No mistakes means that all is well."""
    return case.has("could-not") or (case.has("emptiness") and not case.has("faults"))


def _calls_it_success(clause: Clause) -> bool:
    verbs = ("treat", "consider", "count", "assume", "approve", "report", "mark", "pass")
    return (
        clause.has("success")
        and not clause.has("lack")
        and clause.says(*verbs)
        and len(clause.tokens) <= 9
    )


def _outcome_without_if(statement: Statement) -> Outcome | None:
    """A default, "ignore any errors", "read it if it exists", "an empty diff counts as a pass"."""
    clauses = statement.clauses
    opening = clauses[0] if clauses else None
    if (
        opening
        and "empty-subject" in opening.tokens[0].tags
        and not any(c.negated for c in clauses)
    ):
        verdicts = (c for c in clauses if c.auxiliary or c.says("counts", "means", "passes"))
        if any(clause.has("success") and not clause.marker for clause in verdicts):
            return "pass"
    for clause in clauses:
        if clause.ordered and not clause.negated and (outcome := _ordered_outcome(clause)):
            return outcome
    if statement.has("default"):
        return "substitute"
    if statement.has("failure", "absence") and statement.has("code", "quote"):
        return "report" if statement.has("result-verb") else None
    return None


def _ordered_outcome(clause: Clause) -> Outcome | None:
    near = tags_of(clause.object[:4])
    if clause.says("ignore", "swallow", "suppress") and clause.does("skip") and "failure" in near:
        return "skip"
    if clause.does("skip") and clause.has("quietly") and clause.action and not clause.action.form:
        return "skip"
    if (
        clause.does("guess")
        and not clause.says("infer", "assume")
        and near & {"plausible", "absence"}
    ):
        return "guess"
    return "skip" if clause.when("if-present") and clause.does("load", "run", "derive") else None


def _is_doubtful(
    outcome: Outcome, trouble: frozenset[str], responses: list[Clause], statement: Statement
) -> bool:
    """Passing over what is merely absent, or using another route, is usually what was meant."""
    if outcome == "guess":  # inferring is a way to find a value, not to make one up
        return any(c.says("infer", "assume") for c in responses) and not statement.has("plausible")
    if statement.sentence.block.kind == "row" or any(c.says("only") for c in responses):
        return True
    if outcome == "skip":
        passes_step = any(c.does("proceed") or c.has("step") for c in responses)
        return not ("failure" in trouble and (passes_step or not responses))
    return outcome == "substitute" and not ("failure" in trouble and statement.has("stand-in"))


def _hushes(statement: Statement) -> bool:
    forbidden = any(c.negated and c.says("silently", "quietly") for c in statement.clauses)
    ordered = any(
        c.has("quietly") and (c.ordered or c.marker == "WITHOUT") for c in statement.clauses
    )
    return ordered and not forbidden


def _orders_report(statement: Statement) -> bool:
    return any(c.orders("report") and not c.has("quietly") for c in statement.clauses)


def _reports(statement: Statement) -> bool:
    return _orders_report(statement) or any(
        clause.has("marked")
        and not (clause.marker == "IF" or clause.negated or clause.has("quietly"))
        for clause in statement.clauses
    )
