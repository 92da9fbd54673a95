"""Reports for a pull request comment or a CI job summary."""

from functools import partial
from itertools import zip_longest

from ..judge.readiness import assess
from ..model import Finding, Report, SkillReport
from . import markdown_parts as md
from . import sections, wording
from .escape import markdown_block, markdown_code
from .excerpt import fold, marked_lines
from .markdown_readiness import readiness_blocks
from .terminal import cut_to_width


def render_markdown(report: Report) -> str:
    """The full report of one skill, or the readiness report of many, with lists cut to fit."""
    if len(report.skills) == 1:
        body = partial(_skill, report.skills[0])
    else:
        body = partial(readiness_blocks, assess(report))
    return md.fitted(
        lambda limit: [*body(limit), *md.problems(report.errors, report.skipped, limit)]
    )


def _skill(skill: SkillReport, limit: int) -> list[str]:
    lost = [f"\u2212{item.points}: {item.reason}" for item in skill.deductions]
    blocks = [
        f"## Failure asymmetry report: {markdown_code(cut_to_width(skill.name, 200))}",
        f"**Agent-Readiness Score: {wording.score(skill)}** · {md.words(wording.verdict(skill))}"
        f" · {markdown_code(cut_to_width(skill.path, 400))}",
        *md.bullets(lost, limit),
    ]
    if skill.human and skill.agent:
        human = [_profile_cell(s, skill, limit) for s in sections.human_sections(skill.human)]
        agent = [_profile_cell(s, skill, limit) for s in sections.agent_sections(skill.agent)]
        rows = list(zip_longest(human, agent, fillvalue=""))
        blocks += md.table(["Human invocation profile", "Agent invocation profile"], rows)

    findings = sections.numbered(skill)
    for severity, meaning in wording.SEVERITIES.items():
        found = [(number, item) for number, item in findings if item.severity == severity]
        blocks.append(f"### {severity.capitalize()} ({meaning})")
        for number, finding in found[:limit]:
            blocks += _finding(number, finding, skill)
        blocks.append(md.more(len(found), limit) if found else "None.")
    fixes = [
        f"{number}. {md.words(finding.fix)} ({md.words(wording.place(finding, skill))})"
        for number, finding in findings
        if finding.severity != "info"
    ]
    blocks += ["### Recommended fixes", "\n".join(fixes[:limit]) if fixes else "None needed."]
    blocks.append(md.more(len(fixes), limit))
    for title, texts in sections.closing_sections(skill).items():
        blocks += [f"### {title}", *md.bullets(texts, limit)]
    return blocks


def _profile_cell(section: sections.ProfileSection, skill: SkillReport, limit: int) -> str:
    lines = [f"**{section.title}**", section.remark]
    for entry in section.entries[:limit]:
        lines.append(f"• {md.cell(entry.text)} ({md.cell(wording.place(entry, skill))})")
    return "<br>".join(filter(None, [*lines, md.more(len(section.entries), limit)]))


def _finding(number: int, finding: Finding, skill: SkillReport) -> list[str]:
    details = [wording.place(finding, skill), f"`{finding.rule}`"]
    details += sections.remarks(skill, finding)
    message = md.words(sections.statement(finding))
    blocks = [f"**{number}.** {message}<br>{' · '.join(map(md.words, details))}"]
    if finding.severity == "info":
        return [f"{blocks[0]}<br>Fix: {md.words(finding.fix)}"]
    if lines := marked_lines(finding)[:5]:
        digits = len(str(lines[-1].number))
        rows = [
            f"{'' if index else number:>{digits}} | {''.join(parts)}"
            for line in lines
            for index, (number, *parts) in enumerate(fold(line, 100))
        ]
        blocks.append(markdown_block(rows))
    related = [f"See {wording.place(item, skill)}: {item.note}" for item in finding.related]
    return blocks + md.bullets(related, 5)
