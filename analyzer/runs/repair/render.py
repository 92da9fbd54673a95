"""A repair proposal as text or Markdown, from one outline."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...render import escape
from ...render.terminal import wrap
from ...render.wording import count, sentence
from ..result import Failure
from .result import Candidate, Proposal, phrase

_SHOWN = 5
_LABEL_WIDTH = 10
_STATUS = {"proposed": "Proposed", "rejected": "Rejected", "no-edit": "No edit"}


class _Row(NamedTuple):
    style: Literal["section", "title", "field", "code", "step", "diff"]
    text: str
    label: str = ""


def render_text(proposal: Proposal) -> str:
    lines, label = ["REPAIR PROPOSAL", *wrap(_summary(proposal))], ""
    for row in _outline(proposal):
        if row.style == "section":
            lines += ["", row.text.upper()]
        elif row.style == "title":
            lines += [*([""] if label else []), *wrap(row.text, "  ", "     ")]
        elif row.style == "diff":
            lines += [escape.terminal(line) for line in _diff_lines(row.text)]
        elif row.style == "step":
            lines += wrap(row.text, f"  {row.label}. ")
        else:
            shown = f"{row.label}:" if row.label != label else ""
            lines += wrap(row.text, f"     {shown:<{_LABEL_WIDTH}} " if row.label else "  ")
        label = row.label
    return "\n".join(lines) + "\n"


def render_markdown(proposal: Proposal) -> str:
    lines = ["# Repair proposal", "", escape.markdown(_summary(proposal))]
    for row in _outline(proposal):
        text = (escape.markdown_code if row.style == "code" else escape.markdown)(row.text)
        gap = [""] if lines[-1] else []
        if row.style in ("section", "title"):
            lines += [*gap, f"{'##' if row.style == 'section' else '###'} {text}", ""]
        elif row.style == "diff":
            lines += [*gap, escape.markdown_block(_diff_lines(row.text), "diff"), ""]
        elif row.style == "step":
            lines.append(f"{row.label}. {text}")
        else:
            lines.append(f"- **{row.label}:** {text}" if row.label else f"- {text}")
    return "\n".join(lines).rstrip("\n") + "\n"


def _diff_lines(diff: str) -> list[str]:
    return [line.removesuffix("\r") for line in diff.removesuffix("\n").split("\n")]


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


def _outline(proposal: Proposal) -> Iterator[_Row]:
    yield from [_Row("section", "Candidates")] if proposal.candidates else []
    for number, candidate in enumerate(proposal.candidates, 1):
        yield from _candidate(number, candidate)
    if proposal.diff:
        yield _Row("section", "Candidate diff")
        yield _Row("diff", proposal.diff)
    if proposal.comparison_plan.steps:
        yield _Row("section", "Static check")
        before, after = (
            f"{verdict}" if score is None else f"{score}/10 {verdict}"
            for score, verdict in (
                (proposal.score, proposal.verdict),
                (proposal.score_after, proposal.verdict_after),
            )
        )
        yield _Row("field", f"The edits add no finding: {before} before, {after} predicted after.")
        yield _Row("section", "Comparison plan (not executed)")
        for number, step in enumerate(proposal.comparison_plan.steps, 1):
            yield _Row("step", step, str(number))
    yield from [_Row("section", "Notes (no edit)")] if proposal.notes else []
    for note in proposal.notes:
        yield _Row("title", sentence(note.failure.kind.replace("-", " ")))
        yield from _evidence(note.failure)
        yield _Row("field", note.reason, "Why")
    remarks = list(proposal.remarks)
    if proposal.unrelated_failures:
        others = count(proposal.unrelated_failures, "failure")
        remarks.append(f"Not tied to this skill, and listed by `asymmetry audit`: {others}.")
    yield from [_Row("section", "Remarks")] if remarks else []
    yield from (_Row("field", remark) for remark in remarks)


def _candidate(number: int, candidate: Candidate) -> Iterator[_Row]:
    title = f"{number}. {_STATUS[candidate.status]}"
    yield _Row("title", f"{title}: {candidate.summary}" if candidate.summary else title)
    if candidate.reason:
        yield _Row("field", f"{sentence(candidate.reason)}.", "Why")
    yield from _evidence(candidate.failure)
    basis = "; ".join(phrase(f"basis.{name}") for name in candidate.basis)
    yield _Row("field", f"{sentence(basis)}.", "Basis")
    yield _Row("field", candidate.failure.cause, "Cause")
    yield from (_Row("field", text, "Or else") for text in candidate.other_explanations)
    yield from (_Row("field", text, "Risks") for text in candidate.regression_risks)


def _evidence(failure: Failure) -> Iterator[_Row]:
    yield _Row("field", f'"{failure.symptom}"', "Symptom")
    for item in failure.evidence[:_SHOWN]:
        said = f' "{item.quote}"' if item.quote != failure.symptom else ""
        outcome = f"; {item.outcome}" if item.outcome else ""
        yield _Row("field", f"{item.path}:{item.position}{said}{outcome}", "Evidence")
    if more := len(failure.evidence[_SHOWN:]):
        yield _Row("field", f"and {more:,} more, listed by --format json", "Evidence")
    if failure.context:
        yield _Row("field", f'"{failure.context}"', "Context")
    if (tie := failure.skill) and tie.line:
        yield _Row("code", tie.text, f"Line {tie.line}")
    for found in tie.findings if tie else ():
        yield _Row("field", f"{found.rule} at {found.path}:{found.line}", "Check")
