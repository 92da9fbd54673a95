"""Drafts the edit that a failure's evidence supports."""

import re
from collections import Counter
from typing import NamedTuple

from ...fixes.draft import Draft
from ...fixes.page_editor import PageEditor
from ...model import Edit, Finding, SkillReport
from ...read.document import Document
from ...redact import MASK
from ..causes import causes
from ..result import Failure
from .result import Basis, phrase, phrases
from .transfer import transfer


class Drafted(NamedTuple):
    draft: Draft | None
    why_not: str = ""
    risks: tuple[str, ...] = ()


def basis_of(failure: Failure) -> list[Basis]:
    """The kinds of evidence that a failure has, of the three that can justify an edit."""
    tie = failure.skill
    if is_routine(failure):
        return ["reproduced"] if tie and tie.predicted else []
    met: dict[Basis, object] = {
        "changed-form": tie and tie.line and failure.workarounds,
        "reproduced": tie and tie.predicted,
        "repeated": failure.occurrences > 1,
    }
    return [basis for basis, holds in met.items() if holds]


def is_routine(failure: Failure) -> bool:
    cause = causes()[failure.cause_id]
    return cause.routine or cause.transient


def draft_for(failure: Failure, document: Document, report: SkillReport) -> Drafted:
    """An edit: the form that worked, else `suggest`'s edit, else a sentence on what to do."""
    basis, line = basis_of(failure), failure.skill.line if failure.skill else None
    tries = []
    if line and "changed-form" in basis:
        tries.append(_changed_form(failure, document, line))
    if "reproduced" in basis:
        tries.append(_suggested(failure, report))
    if "repeated" in basis:
        tries.append(_sentence(failure, document, line))
    return next((drafted for drafted in tries if drafted.draft), tries[0])


def _changed_form(failure: Failure, document: Document, line: int) -> Drafted:
    forms: Counter[tuple[Edit, ...]] = Counter()
    for workaround in failure.workarounds[:20]:
        edits = transfer(document, line, workaround.failed, workaround.worked)
        if edits and not any(re.search(phrases()["cues"]["of-one-run"], e.new) for e in edits):
            forms[tuple(edits)] += 1
    if not forms:
        return Drafted(None, phrase("no-edit.not-transferable"))
    best = forms.most_common(1)[0][0]
    if any(mask in edit.new for edit in best for mask in (MASK, "[e-mail]")):
        return Drafted(None, phrase("no-edit.redacted"))
    risks = ["changed-form", "from-transcript", *(["disagree"] if len(forms) > 1 else [])]
    said = tuple(phrase(f"risk.{risk}") for risk in risks)
    return Drafted(Draft(phrase("summary.changed-form"), best), risks=said)


def _suggested(failure: Failure, report: SkillReport) -> Drafted:
    wanted = {finding.fingerprint for finding in _predicted(failure, report)}
    for fix in report.suggestions.fixes if report.suggestions else ():
        if settled := wanted.intersection((*fix.removes, *fix.stops)):
            serious = {f.fingerprint for f in report.findings if f.severity != "info"}
            others = len(serious.intersection((*fix.removes, *fix.stops)) - settled)
            number = f"{others} other finding{'s' * (others > 1)}"
            risks = [phrase("risk.blocked")] if fix.stops else []
            risks += [phrase("risk.stops")] if "stop" in "".join(e.new for e in fix.edits) else []
            risks += [phrase("risk.wider", number=number)] if others else []
            risks = risks or [phrase("risk.untested")]
            return Drafted(Draft(fix.summary, fix.edits), risks=tuple(risks))
    decisions = report.suggestions.decisions if report.suggestions else ()
    reasons = (decision.reason for decision in decisions if decision.fingerprint in wanted)
    return Drafted(None, next(reasons, phrase("no-edit.unknown")))


def _predicted(failure: Failure, report: SkillReport) -> list[Finding]:
    places = {(p.rule, p.path, p.line) for p in failure.skill.findings} if failure.skill else set()
    return [f for f in report.findings if (f.rule, f.path, f.line) in places]


def _sentence(failure: Failure, document: Document, line: int | None) -> Drafted:
    if failure.kind == "correction":
        return Drafted(None, phrase("no-edit.correction"))
    if line is None:
        return Drafted(None, phrase("no-edit.no-line"))
    text = phrases()["sentence"].get(failure.cause_id)
    block = next((b for b in document.blocks if b.at.line <= line <= b.at.end_line), None)
    if text and text in " ".join(document.source.text.split()):
        return Drafted(None, phrase("no-edit.already"))
    edit = PageEditor(document).beside(block, text) if text and block else None
    if edit is None:
        return Drafted(None, phrase("no-edit.unknown"))
    return Drafted(Draft(phrase("summary.repeated"), [edit]), risks=(phrase("risk.stops"),))
