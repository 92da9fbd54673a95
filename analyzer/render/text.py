"""What `asymmetry report` prints in a terminal."""

from ..judge.readiness import assess
from ..model import Finding, Report, SkillReport
from . import sections, wording
from .escape import terminal
from .excerpt import fold, marked_lines
from .terminal import WIDTH, Paint, page, wrap
from .text_readiness import readiness_blocks


def render_text(report: Report, *, color: bool) -> str:
    """The full report of one skill, or the readiness report of many."""
    paint = Paint(color)
    if len(report.skills) == 1:
        blocks = _skill_blocks(report.skills[0], paint)
    else:
        blocks = readiness_blocks(assess(report), paint)
    for title, problems in (("NOT ANALYSED:", report.errors), ("SKIPPED:", report.skipped)):
        rows = [row for p in problems for row in wrap(f"{p.path}: {p.message}", "  - ")]
        if rows:
            blocks.append([paint(title, "bold"), *rows])
    return page(blocks)


def _skill_blocks(skill: SkillReport, paint: Paint) -> list[list[str]]:
    blocks = [_header(skill, paint)]
    if skill.human and skill.agent:
        for title, profile in (
            ("HUMAN INVOCATION PROFILE", sections.human_sections(skill.human)),
            ("AGENT INVOCATION PROFILE", sections.agent_sections(skill.agent)),
        ):
            rows = [row for section in profile for row in _section(section, skill)]
            blocks.append([paint(title, "bold"), *rows])

    findings = sections.numbered(skill)
    for severity, meaning in wording.SEVERITIES.items():
        rows = [
            row
            for number, finding in findings
            if finding.severity == severity
            for row in _finding(number, finding, skill, paint)
        ]
        blocks.append([paint(f"{severity.upper()} ({meaning}):", severity), *(rows or ["  none"])])
    fixes = [
        row
        for number, finding in findings
        if finding.severity != "info"
        for row in wrap(f"{finding.fix} ({wording.place(finding, skill)})", f"  {number}. ")
    ]
    blocks.append([paint("RECOMMENDED FIXES:", "bold"), *(fixes or ["  none needed"])])

    for title, texts in sections.closing_sections(skill).items():
        rows = [row for text in texts for row in wrap(text, "  - ")]
        blocks.append([paint(f"{title.upper()}:", "bold"), *rows])
    return blocks


def _header(skill: SkillReport, paint: Paint) -> list[str]:
    rows = [
        paint("FAILURE ASYMMETRY REPORT", "bold"),
        f"Skill: {terminal(skill.name)}",
        f"Agent-Readiness Score: {paint(wording.score(skill), skill.verdict)}",
    ]
    for deduction in skill.deductions:
        rows += wrap(deduction.reason, f"  -{deduction.points}  ")
    rows.append(f"Verdict: {paint(terminal(wording.verdict(skill)), skill.verdict)}")
    rows.append(f"File: {terminal(skill.path)}")
    if skill.host:
        rows.append(f"Host: {skill.host}")
    return rows


def _section(section: sections.ProfileSection, skill: SkillReport) -> list[str]:
    rows = [f"  {section.title}: {section.remark}".rstrip()]
    for entry in section.entries:
        rows += wrap(f"{entry.text} ({wording.place(entry, skill)})", "    - ")
    return rows


def _finding(number: int, finding: Finding, skill: SkillReport, paint: Paint) -> list[str]:
    prefix = f"  {number}. "
    indent = " " * len(prefix)
    rows = wrap(sections.statement(finding), prefix)
    details = [wording.place(finding, skill), finding.rule, *sections.remarks(skill, finding)]
    rows += [paint(row, "dim") for row in wrap(", ".join(details), indent)]
    if finding.severity == "info":
        return rows + wrap(finding.fix, f"{indent}Fix: ")
    for line in [line for line in marked_lines(finding) if line.marked][:3]:
        for _, *parts in fold(line, WIDTH - len(indent) - 2):
            rows.append(f"{indent}{paint('|', 'gutter')} {terminal(''.join(parts).strip())}")
    for related in finding.related:
        rows += wrap(f"See {wording.place(related, skill)}: {related.note}", indent)
    return rows
