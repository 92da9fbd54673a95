"""What `asymmetry check` prints: findings with their source, and one summary line."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ..model import Entry, Finding, Location, Report, SkillReport
from . import wording
from .escape import terminal
from .excerpt import underlined
from .terminal import Paint, wrap

Identity = tuple[object, ...]
Inherited = list[tuple[SkillReport, Finding]]


def render_check(report: Report, *, concise: bool, show_info: bool, color: bool) -> str:
    paint = Paint(color)
    owners: dict[Identity, list[SkillReport]] = defaultdict(list)
    for skill in report.skills:
        for identity in _shown(skill, show_info):
            owners[identity].append(skill)

    inherited = {} if concise else _inherited_by_cause(report, show_info)
    folded = {_identity(finding) for under in inherited.values() for _, finding in under}
    blocks: list[str] = []
    noted: set[Entry] = set()
    for skill in report.skills:
        shown = _shown(skill, show_info)
        for identity, finding in shown.items():
            if owners[identity][0] is not skill or identity in folded:
                continue
            if concise:
                blocks.append(_one_line(finding, owners[identity], paint))
            else:
                under = inherited.get(identity, [])
                blocks.append(_with_source(finding, owners[identity], under, paint))
        blocks += [_note(note, paint) for note in skill.notes if note not in noted]
        noted.update(skill.notes)
        if skill.mode or skill.modes or skill.verdict == "unknown" or (shown and not concise):
            blocks.append(_verdict(skill, paint))
    blocks.append(render_summary(report, show_info=show_info, color=color))
    return ("\n" if concise else "\n\n").join(blocks) + "\n"


def _identity(finding: Finding) -> Identity:
    """A key that is equal for one finding in a file that several skills share."""
    where = (finding.path, finding.line, finding.column)
    return (*where, finding.rule, finding.severity, finding.message, *finding.via)


def _shown(skill: SkillReport, show_info: bool) -> dict[Identity, Finding]:
    return {
        _identity(finding): finding
        for finding in skill.findings
        if not finding.baselined and (show_info or finding.severity != "info")
    }


def _inherited_by_cause(report: Report, show_info: bool) -> dict[Identity, Inherited]:
    """Inherited findings under their cause, or under the first of them if it is not shown."""
    shown = [(s, f) for s in report.skills for f in _shown(s, show_info).values()]
    causes = {_start(f): f for _, f in shown if f.severity == "critical" and not f.via}
    inherited: dict[Identity, Inherited] = defaultdict(list)
    for skill, finding in shown:
        if finding.via and finding.related:
            cause = causes.setdefault(_start(finding.related[0]), finding)
            if _identity(cause) != _identity(finding):
                inherited[_identity(cause)].append((skill, finding))
    return inherited


def _start(location: Location) -> Identity:
    return location.path, location.line, location.column


def _position(location: Location) -> str:
    return terminal(f"{location.path}:{location.line}:{location.column}")


def _title(finding: Finding, paint: Paint) -> str:
    return paint(terminal(f"{finding.severity}[{finding.rule}]"), finding.severity)


def _one_line(finding: Finding, owners: list[SkillReport], paint: Paint) -> str:
    text = finding.message
    if finding.via:
        text += f" (via {wording.chain(owners[0], finding)})"
    if len(owners) > 1:
        text += f" (shared by {len(owners)} skills)"
    return f"{paint(_position(finding), 'bold')}: {_title(finding, paint)} {terminal(text)}"


def _with_source(
    finding: Finding, owners: list[SkillReport], inherited: Inherited, paint: Paint
) -> str:
    places: list[Location] = [finding, *finding.related]
    gutter = len(str(max(place.line + max(len(place.excerpt) - 1, 0) for place in places)))
    margin = " " * gutter
    bar = paint(f"{margin} |", "gutter")
    rows = [
        f"{_title(finding, paint)}: {paint(terminal(finding.message), 'bold')}",
        f"{margin}{paint('-->', 'gutter')} {_position(finding)}",
    ]
    if finding.excerpt:
        rows += [bar, *underlined(finding, gutter, paint, finding.severity, "^"), bar]
    for related in finding.related:
        rows += [f"{margin}{paint(':::', 'gutter')} {_position(related)}", bar]
        rows += [*underlined(related, gutter, paint, "gutter", "-", terminal(related.note)), bar]

    names = [owner.name for owner in owners]
    remarks = {
        "when": wording.reach(finding),
        "via": wording.chain(owners[0], finding),
        "shared by": wording.listing(names) if len(names) > 1 else "",
        "inherited by": ", ".join(f"{s.name} ({f.path}:{f.line})" for s, f in inherited),
        "confidence": "low" if finding.confidence == "low" else "",
        "fix": finding.fix,
    }
    for label, text in remarks.items():
        if text:
            prefix = f"{margin} = {label}: "
            first, *rest = wrap(text, prefix)
            painted = f"{margin} {paint('=', 'gutter')} {paint(label, 'bold')}: "
            rows += [painted + first.removeprefix(prefix), *rest]
    return "\n".join(rows)


def _note(note: Entry, paint: Paint) -> str:
    where = paint(terminal(f"{note.path}:{note.line}"), "bold")
    return f"{where}: {paint('note', 'info')}: {terminal(note.text)}"


def _verdict(skill: SkillReport, paint: Paint) -> str:
    verdict = paint(terminal(wording.verdict(skill)), skill.verdict)
    modes = f" ({terminal('; '.join(wording.modes(skill)))})" if skill.modes else ""
    return f"{paint(terminal(skill.path), 'bold')}: {verdict}, {wording.score(skill)}{modes}"


def render_summary(report: Report, *, show_info: bool, color: bool = False) -> str:
    paint = Paint(color)
    findings = [finding for skill in report.skills for finding in skill.findings]
    new = {_identity(finding): finding.severity for finding in findings if not finding.baselined}
    severities = Counter(new.values())
    found = [
        paint(text, severity)
        for severity, text in (
            ("critical", f"{severities['critical']:,} critical"),
            ("warning", wording.count(severities["warning"], "warning")),
            ("info", f"{severities['info']:,} info" if show_info else ""),
        )
        if text and severity in severities
    ]
    baselined = _distinct(finding for finding in findings if finding.baselined)
    suppressed = _distinct(item.finding for skill in report.skills for item in skill.suppressed)
    answers = sum(skill.answers_used for skill in report.skills)
    hidden = 0 if show_info else severities["info"]
    aside = [
        text
        for number, text in (
            (hidden, f"{hidden:,} info hidden (--show-info)"),
            (suppressed, f"{suppressed:,} suppressed"),
            (answers, f"{wording.count(answers, 'stored answer')} used"),
            (baselined, f"{baselined:,} baselined"),
            (len(report.skipped), f"{wording.count(len(report.skipped), 'file')} skipped"),
            (len(report.errors), paint(wording.count(len(report.errors), "error"), "critical")),
        )
        if number
    ]
    checked = f"Checked {wording.count(len(report.skills), 'skill')}"
    sentences = [f"{checked}: {_verdict_counts(report, paint)}" if report.skills else checked]
    if found:
        sentences.append(f"Found {', '.join(found)}")
    if aside:
        sentences.append(", ".join(aside))
    return ". ".join(sentences) + "."


def _distinct(findings: Iterable[Finding]) -> int:
    return len(set(map(_identity, findings)))


def _verdict_counts(report: Report, paint: Paint) -> str:
    parts = []
    for verdict in ("blocked", "risky", "ready", "unknown"):
        skills = [skill for skill in report.skills if skill.verdict == verdict]
        if not skills:
            continue
        flags = [f"`{skill.mode.flag}`" for skill in skills if skill.mode]
        only = "only " if verdict == "ready" else ""
        named = f"{only}with {wording.listing(sorted(set(flags)), 3)}"
        qualified = {
            named: len(flags),
            "interactive by design": sum(skill.interactive_by_design for skill in skills),
            "reference only": sum(skill.reference_only for skill in skills),
        }
        remarks = "; ".join(f"{number:,} {text}" for text, number in qualified.items() if number)
        counted = paint(f"{len(skills):,} {verdict}", verdict)
        parts.append(f"{counted} ({terminal(remarks)})" if remarks else counted)
    return ", ".join(parts)
