"""The outline of an audit, from which its text and its Markdown are both drawn."""

from collections import Counter
from collections.abc import Iterator

from ..render.wording import count, listing
from .outline import Outline, Row
from .result import Audit, DocsSweep, Evidence, Failure, PermissionSweep, RunSummary, SkillTie

_SHOWN = 8
_SECTIONS = (
    "Systemic failures that were wrong and trusted",
    "One-offs that were wrong and trusted",
    "Systemic failures",
    "One-offs",
)
_WORDS = {
    "api-error": "API error",
    "blocks-task": "blocks the task",
    "edited": "edited in the run",
    "no-change": "needs no change",
    "one-off": "one-off",
    "state-lifetime": "state/lifetime",
    "tool-transport": "tool/transport",
    "ux": "UX",
    "ux-dead-end": "UX dead-end",
}


def audit_outline(audit: Audit) -> Outline:
    return Outline("Run audit", _summary(audit), list(_rows(audit)), label_width=11)


def _spoken(value: str) -> str:
    """A value of the JSON report, as it reads in a sentence."""
    return _WORDS.get(value) or value.replace("-", " ")


def _summary(audit: Audit) -> str:
    runs = count(len(audit.runs), "run")
    unread = f" {count(len(audit.errors), 'input')} could not be read." if audit.errors else ""
    if not audit.failures:
        partial = any(run.tool_calls is None or run.damaged_lines for run in audit.runs)
        partial |= any(n.startswith("Not audited") for run in audit.runs for n in run.notes)
        scope = " in what could be read" if partial or unread or audit.skipped else ""
        return f"{runs}: nothing to fix{scope}.{unread}"
    systemic = sum(failure.systemic for failure in audit.failures)
    once = count(len(audit.failures) - systemic, "one-off")
    return f"{runs}: {count(systemic, 'systemic failure')}, {once}.{unread}"


def _rows(audit: Audit) -> Iterator[Row]:
    affected = {item.path for failure in audit.failures for item in failure.evidence}
    yield Row("section", "Runs")
    for run in audit.runs:
        yield from _run(run, clean=len(audit.runs) > 1 and run.path not in affected)
    heading = None
    for number, failure in enumerate(sorted(audit.failures, key=_section), 1):
        if _section(failure) != heading:
            heading = _section(failure)
            yield Row("section", _SECTIONS[heading])
        yield from _failure(number, failure, name_runs=len(audit.runs) > 1)
    yield from [Row("section", "Review skills")] if audit.reviews else []
    for review in audit.reviews:
        yield Row(
            "field",
            f"`{review.skill}` in {review.path}: {_spoken(review.status)}; {review.detail}.",
        )
    yield from _sweeps(audit.permissions, audit.project_docs)


def _section(failure: Failure) -> int:
    return 2 * (failure.severity != "wrong-and-trusted") + (not failure.systemic)


def _run(run: RunSummary, clean: bool) -> Iterator[Row]:
    yield Row("title", run.path)
    yield Row("field", run.goal or "not recorded; give one with --goal", "Goal")
    calls = "calls not recorded" if run.tool_calls is None else count(run.tool_calls, "tool call")
    facts = [run.format, *(["headless"] if run.headless else []), calls]
    marked = Counter(event.kind for event in run.events if not event.note)
    facts += [
        count(marked[kind], kind) for kind in ("error", "denial", "interruption") if marked[kind]
    ]
    yield Row("field", ", ".join(facts) + ("; nothing to fix" if clean else ""), "Record")
    if run.skills:
        yield Row("field", listing(run.skills, _SHOWN), "Skills")
    if run.damaged_lines:
        lines = listing([str(line) for line in run.damaged_lines])
        damage = f"{count(len(run.damaged_lines), 'line')} ({lines}); what could be read was used"
        yield Row("field", damage, "Damaged")
    harmless: dict[str, list[str]] = {}
    for event in run.events:
        if event.note and not event.note.startswith("part of"):
            harmless.setdefault(event.note, []).append(str(event.position))
    for note, positions in harmless.items():
        yield Row("field", f"at {listing(positions)}: {note}", "No failure")
    yield from (Row("field", note, "Note") for note in run.notes)


def _failure(number: int, failure: Failure, name_runs: bool) -> Iterator[Row]:
    frequency = _spoken(failure.frequency)
    if failure.occurrences > 1:
        frequency += f" ({failure.occurrences} times in {count(failure.runs, 'run')})"
    kind = _spoken(failure.kind)
    traits = (
        f"{frequency}, {_spoken(failure.severity)}, {'certain' if failure.certain else 'uncertain'}"
    )
    yield Row("title", f"{number}. {kind[0].upper()}{kind[1:]}: {traits}")
    yield Row("field", f'"{failure.symptom}"', "Symptom")
    if command := failure.evidence[0].command:
        yield Row("code", command if len(command) < 250 else f"{command[:240]}...", "Call")
    for item in failure.evidence[:_SHOWN]:
        yield Row("field", _evidence(item, failure, name_runs), "Where")
    if len(failure.evidence) > _SHOWN:
        more = len(failure.evidence) - _SHOWN
        yield Row("field", f"and {more:,} more, listed by --format json", "Where")
    yield Row("field", failure.cause, "Cause")
    owner = f"layer {_spoken(failure.layer)}, class {_spoken(failure.failure_class)}"
    yield Row("field", owner, "Owner")
    if failure.skill:
        yield from _tie(failure.skill)
    if failure.remedy:
        yield Row("field", f"{_spoken(failure.remedy.kind)}. {failure.remedy.text}", "Remedy")
    prefix = "" if failure.systemic else "if it recurs, "
    yield Row("field", prefix + failure.follow_up, "Follow-up")


def _evidence(item: Evidence, failure: Failure, name_runs: bool) -> str:
    place = f"{item.path}:{item.position}" if name_runs else f"at {item.position}"
    if item.role == "support":
        return f'see {place.removeprefix("at ")}: "{item.quote}"'
    quoted = f' "{item.quote}"' if item.quote != failure.symptom else ""
    return f"{place}{quoted}; {item.outcome}" if item.outcome else place + quoted


def _tie(tie: SkillTie) -> Iterator[Row]:
    if tie.predicted is None:
        text = f"`{tie.name}` was loaded, but the record lacks its text; give it with --skill"
        yield Row("field", text, "Skill")
        return
    if tie.line is None:
        yield Row("field", f"`{tie.name}` was in play, but no line of it matches", "Skill")
    else:
        others = f" (or {listing([str(n) for n in tie.other_lines])})" if tie.other_lines else ""
        source = tie.path or "its text in the transcript"
        lacks = "" if tie.has_frontmatter or tie.path else ", which lacks the frontmatter"
        yield Row("field", f"`{tie.name}`, line {tie.line}{others} of {source}{lacks}", "Skill")
        yield Row("code", tie.text, "Skill")
    found = ", ".join(f"{item.rule} at line {item.line}" for item in tie.findings)
    yield Row("field", f"predicted it: {found}" if found else "did not predict it", "Check")


def _sweeps(permissions: PermissionSweep, docs: DocsSweep) -> Iterator[Row]:
    """A section for each sweep that found something, and one line for those that did not."""
    empty = []
    if permissions.proposed or permissions.skipped:
        yield from _permissions(permissions)
    else:
        empty.append("Permissions: no denied command on record.")
    changed = docs.added or docs.moved or docs.removed or docs.written
    if changed or any(item.status in ("edited", "possibly-stale") for item in docs.documents):
        yield from _docs(docs)
    else:
        status = "not checked, give --project" if docs.project is None else "nothing to update"
        empty.append(f"Project docs: {status}.")
    if empty:
        yield Row("line", " ".join(empty))


def _permissions(sweep: PermissionSweep) -> Iterator[Row]:
    yield Row("section", "Permissions (proposals only)")
    yield from (Row("field", note) for note in sweep.notes)
    for item in (*sweep.proposed, *sweep.skipped):
        yield Row("title", f"{item.path}:{item.position}")
        yield Row("code", item.command, "Command")
        yield from (Row("code", rule, "Allow") for rule in item.rules)
        if item.reason:
            yield Row("field", item.reason, "Note" if item.rules else "Skipped")


def _docs(sweep: DocsSweep) -> Iterator[Row]:
    yield Row("section", "Project docs (proposals only)")
    for document in sweep.documents:
        reasons = "; ".join(document.reasons[:_SHOWN])
        more = len(document.reasons) - _SHOWN
        reasons += f"; and {more:,} more" if more > 0 else ""
        status = f"{document.name}: {_spoken(document.status)}"
        yield Row("field", f"{status} ({reasons})" if reasons else status)
    changes = {
        "Added": sweep.added,
        "Moved": sweep.moved,
        "Removed": sweep.removed,
        "Added or overwritten": sweep.written,
    }
    yield from (Row("field", f"{k}: {listing(paths, 20)}") for k, paths in changes.items() if paths)
