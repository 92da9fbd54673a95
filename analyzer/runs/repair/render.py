"""The outline of a repair proposal, from which its text and its Markdown are both drawn."""

from collections.abc import Iterator

from ...render.wording import count, sentence
from ..outline import Outline, Row
from ..result import Failure
from .result import Candidate, Proposal, phrase

_SHOWN = 5
_STATUS = {"proposed": "Proposed", "rejected": "Rejected", "no-edit": "No edit"}


def proposal_outline(proposal: Proposal) -> Outline:
    return Outline("Repair proposal", _summary(proposal), list(_rows(proposal)), label_width=10)


def _summary(proposal: Proposal) -> str:
    statuses = [candidate.status for candidate in proposal.candidates]
    proposed = statuses.count("proposed")
    parts = [f"{count(proposed, 'edit')} proposed" if proposed else "no edit proposed"]
    parts += [f"{n} rejected" for n in [statuses.count("rejected")] if n]
    parts += [f"{n} left to the author" for n in [statuses.count("no-edit")] if n]
    parts += [count(len(proposal.notes), "note")] if proposal.notes else []
    runs = count(len(proposal.runs), "run")
    unread = (
        f" {count(len(proposal.errors), 'input')} could not be read." if proposal.errors else ""
    )
    head = f"`{proposal.skill}` ({proposal.path}), from {runs}"
    return f"{head}: {', '.join(parts)}. Nothing was run or changed.{unread}"


def _rows(proposal: Proposal) -> Iterator[Row]:
    yield from [Row("section", "Candidates")] if proposal.candidates else []
    for number, candidate in enumerate(proposal.candidates, 1):
        yield from _candidate(number, candidate)
    if proposal.diff:
        yield Row("section", "Candidate diff")
        yield Row("diff", proposal.diff)
    if proposal.comparison_plan.steps:
        yield Row("section", "Static check")
        before, after = (
            f"{verdict}" if score is None else f"{score}/10 {verdict}"
            for score, verdict in (
                (proposal.score, proposal.verdict),
                (proposal.score_after, proposal.verdict_after),
            )
        )
        yield Row("field", f"The edits add no finding: {before} before, {after} predicted after.")
        yield Row("section", "Comparison plan (not executed)")
        for number, step in enumerate(proposal.comparison_plan.steps, 1):
            yield Row("step", step, str(number))
    yield from [Row("section", "Notes (no edit)")] if proposal.notes else []
    for note in proposal.notes:
        yield Row("title", sentence(note.failure.kind.replace("-", " ")))
        yield from _evidence(note.failure)
        yield Row("field", note.reason, "Why")
    remarks = list(proposal.remarks)
    if proposal.unrelated_failures:
        others = count(proposal.unrelated_failures, "failure")
        remarks.append(f"Not tied to this skill, and listed by `asymmetry audit`: {others}.")
    yield from [Row("section", "Remarks")] if remarks else []
    yield from (Row("field", remark) for remark in remarks)


def _candidate(number: int, candidate: Candidate) -> Iterator[Row]:
    title = f"{number}. {_STATUS[candidate.status]}"
    yield Row("title", f"{title}: {candidate.summary}" if candidate.summary else title)
    if candidate.reason:
        yield Row("field", f"{sentence(candidate.reason)}.", "Why")
    yield from _evidence(candidate.failure)
    basis = "; ".join(phrase(f"basis.{name}") for name in candidate.basis)
    yield Row("field", f"{sentence(basis)}.", "Basis")
    yield Row("field", candidate.failure.cause, "Cause")
    yield from (Row("field", text, "Or else") for text in candidate.other_explanations)
    yield from (Row("field", text, "Risks") for text in candidate.regression_risks)


def _evidence(failure: Failure) -> Iterator[Row]:
    yield Row("field", f'"{failure.symptom}"', "Symptom")
    for item in failure.evidence[:_SHOWN]:
        said = f' "{item.quote}"' if item.quote != failure.symptom else ""
        outcome = f"; {item.outcome}" if item.outcome else ""
        yield Row("field", f"{item.path}:{item.position}{said}{outcome}", "Evidence")
    if more := len(failure.evidence[_SHOWN:]):
        yield Row("field", f"and {more:,} more, listed by --format json", "Evidence")
    if failure.context:
        yield Row("field", f'"{failure.context}"', "Context")
    if (tie := failure.skill) and tie.line:
        yield Row("code", tie.text, f"Line {tie.line}")
    for found in tie.findings if tie else ():
        yield Row("field", f"{found.rule} at {found.path}:{found.line}", "Check")
