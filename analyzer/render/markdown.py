"""Reports for a pull request comment or a CI job summary."""

from functools import partial
from itertools import zip_longest

from ..judge.readiness import SCHEDULABLE, Readiness, assess, standing
from ..model import Finding, Report, SkillReport
from . import markdown_parts as md
from . import needs, sections, wording
from .escape import markdown_block, markdown_code
from .excerpt import fold, marked_lines
from .terminal import shorten

_SHORT_LIST = 15


def render_markdown(report: Report) -> str:
    """The full report of one skill, or the readiness report of many, with lists cut to fit."""
    if len(report.skills) == 1:
        body = partial(_skill, report.skills[0])
    else:
        body = partial(_readiness, assess(report))
    return md.fitted(
        lambda limit: [*body(limit), *md.problems(report.errors, report.skipped, limit)]
    )


def _skill(skill: SkillReport, limit: int) -> list[str]:
    lost = [f"\u2212{item.points}: {item.reason}" for item in skill.deductions]
    blocks = [
        f"## Failure asymmetry report: {markdown_code(shorten(skill.name, 200))}",
        f"**Agent-Readiness Score: {wording.score(skill)}** · {md.words(wording.verdict(skill))}"
        f" · {markdown_code(shorten(skill.path, 400))}",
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


def _profile_cell(section: sections.Section, skill: SkillReport, limit: int) -> str:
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


def _readiness(readiness: Readiness, limit: int) -> list[str]:
    summary = " ".join([f"**{sections.headline(readiness)}.**", *sections.caveats(readiness)])
    blocks = ["## Agent readiness report", summary]
    if not readiness.groups:
        return blocks
    verdicts = [
        [label, f"{n:,}", meaning] for _, label, n, meaning in sections.standings(readiness)
    ]
    blocks += md.table(["Verdict", "Skills:", "Meaning"], verdicts)
    scores = ["Skills", *(f"{number:,}" if number else "·" for number in readiness.scores)]
    blocks += md.table(["Score", *(f"{score}:" for score in range(11))], [scores])

    if readiness.causes:
        rows = [
            [
                f"{md.cell(needs.cause_title(cause))}<br>{md.cell(needs.cause_example(cause))}",
                f"{len(cause.holds_back):,}",
                f"{cause.frees:,}",
                _names(cause.holds_back),
            ]
            for cause in readiness.causes
        ]
        blocks += ["### Fix first", *md.table(["Cause", "Holds back:", "Frees:", "Skills"], rows)]

    categories = [
        [
            wording.CATEGORIES[item.category],
            *(f"{item.severities[severity]:,}" for severity in wording.SEVERITIES),
            md.name(item.commonest_rule) if item.commonest_rule else "",
        ]
        for item in readiness.categories
    ]
    blocks.append("### Findings by category")
    blocks += md.table(["Category", "Critical:", "Warning:", "Info:", "Commonest"], categories)
    if readiness.one_fix:
        rows = [
            [
                md.name(i.skill.name),
                md.cell(wording.place(i.finding, i.skill)),
                md.cell(i.finding.fix),
            ]
            for i in readiness.one_fix
        ]
        blocks.append("### One fix from ready")
        blocks += md.table(["Skill", "Where", "Fix"], rows, min(limit, _SHORT_LIST))
    if readiness.blockers:
        rows = [
            [md.name(blocker.name), _names(blocker.blocks), _names(blocker.endangers)]
            for blocker in readiness.blockers
        ]
        blocks.append("### Skills that block others")
        blocks += md.table(["Skill", "Blocks", "Puts at risk"], rows, min(limit, _SHORT_LIST))
    return blocks + _skill_tables(readiness, limit)


def _names(skills: list[SkillReport]) -> str:
    return wording.listing([md.name(skill.name) for skill in skills])


def _skill_tables(readiness: Readiness, limit: int) -> list[str]:
    """A table for each verdict, so that cutting the blocked skills never hides the ready ones."""
    blocks = ["### All skills"]
    for name, (label, _) in sections.STANDINGS.items():
        rows = []
        groups = [group for group in readiness.groups if standing(group.original) == name]
        for group in groups:
            skill = group.original
            obstacle = sections.main_obstacle(skill)
            verdict = wording.verdict(skill)
            notes = [
                verdict if verdict != skill.verdict and name != "reference" else "",
                f"{obstacle.message} ({wording.place(obstacle, skill)})" if obstacle else "",
                sections.copies(group),
            ]
            if name in SCHEDULABLE:
                notes += [f"{key}: {text}" for key, text in needs.needs_and_effects(skill).items()]
            elif left := readiness.fixes_left[skill.path]:
                notes.append(f"{wording.count(left, 'fix', 'fixes')} left")
            cell = "<br>".join(md.cell(wording.sentence(note)) for note in notes if note)
            rows.append([md.name(skill.name), wording.score(skill), md.name(skill.path), cell])
        if rows:
            table = md.table(["Skill", "Score:", "File", "Notes"], rows, limit)
            short = len(readiness.groups) <= _SHORT_LIST
            title = f"{label} ({len(rows):,})"
            blocks += [f"**{title}**", *table] if short else md.folded(title, table)
    return blocks
