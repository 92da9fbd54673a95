"""Reports for a pull request comment or a CI job summary."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

from ..judge.readiness import Readiness, assess, standing
from ..model import Finding, Report, SkillReport
from . import sections, wording
from .escape import markdown, markdown_block, markdown_code
from .excerpt import fold, marked_lines
from .terminal import shorten

MAX_BYTES = 60_000
"""GitHub refuses a comment of over 65,536 characters. This leaves room for a bot's own lines."""

_ROW_LIMITS = (1000, 300, 200, 150, 100, 60, 40, 25, 15, 10, 5, 2, 1, 0)
_SHORT_LIST = 15


def render_markdown(report: Report) -> str:
    """The full report of one skill, or the readiness report of many, with lists cut to fit."""
    if len(report.skills) == 1:
        body = partial(_skill, report.skills[0])
    else:
        body = partial(_readiness, assess(report))
    for limit in _ROW_LIMITS:
        text = "\n\n".join(filter(None, [*body(limit), *_problems(report, limit)])) + "\n"
        if len(text.encode()) <= MAX_BYTES:
            break
    return text


def _words(text: str) -> str:
    return markdown(shorten(text, 600))


def _cell(text: str) -> str:
    return markdown(shorten(text, 400), table=True)


def _name(text: str) -> str:
    return markdown_code(shorten(text, 200), table=True)


def _more(total: int, limit: int) -> str:
    hidden = total - limit
    return f"_{hidden:,} more not shown; `--format html` lists them all._" if hidden > 0 else ""


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], limit: int = 99) -> list[str]:
    """A heading that ends in a colon marks a column of numbers."""
    rule = ["--:" if title.endswith(":") else "---" for title in header]
    lines = [[title.rstrip(":") for title in header], rule, *rows[:limit]]
    return ["\n".join(f"| {' | '.join(line)} |" for line in lines), _more(len(rows), limit)]


def _bullets(texts: list[str], limit: int) -> list[str]:
    return ["\n".join(f"- {_words(text)}" for text in texts[:limit]), _more(len(texts), limit)]


def _folded(summary: str, blocks: list[str]) -> list[str]:
    return [f"<details><summary>{summary}</summary>", *blocks, "</details>"]


def _problems(report: Report, limit: int) -> list[str]:
    blocks = []
    if report.errors:
        texts = [f"`{problem.path}`: {problem.message}" for problem in report.errors]
        blocks += ["### Not analysed", *_bullets(texts, limit)]
    if report.skipped:
        texts = [f"`{problem.path}`: {problem.message}" for problem in report.skipped]
        summary = f"{wording.count(len(texts), 'file')} skipped"
        blocks += _folded(summary, _bullets(texts, min(limit, _SHORT_LIST)))
    return blocks


def _skill(skill: SkillReport, limit: int) -> list[str]:
    lost = [f"\u2212{item.points}: {item.reason}" for item in skill.deductions]
    blocks = [
        f"## Failure asymmetry report: {markdown_code(shorten(skill.name, 200))}",
        f"**Agent-Readiness Score: {wording.score(skill)}** · {_words(wording.verdict(skill))}"
        f" · {markdown_code(shorten(skill.path, 400))}",
        *_bullets(lost, limit),
    ]
    if skill.human and skill.agent:
        human = [_profile_cell(s, skill, limit) for s in sections.human_sections(skill.human)]
        agent = [_profile_cell(s, skill, limit) for s in sections.agent_sections(skill.agent)]
        rows = list(zip_longest(human, agent, fillvalue=""))
        blocks += _table(["Human invocation profile", "Agent invocation profile"], rows)

    findings = sections.numbered(skill)
    for severity, meaning in wording.SEVERITIES.items():
        found = [(number, item) for number, item in findings if item.severity == severity]
        blocks.append(f"### {severity.capitalize()} ({meaning})")
        for number, finding in found[:limit]:
            blocks += _finding(number, finding, skill)
        blocks.append(_more(len(found), limit) if found else "None.")
    fixes = [
        f"{number}. {_words(finding.fix)} ({_words(wording.place(finding, skill))})"
        for number, finding in findings
        if finding.severity != "info"
    ]
    blocks += ["### Recommended fixes", "\n".join(fixes[:limit]) if fixes else "None needed."]
    blocks.append(_more(len(fixes), limit))
    for title, texts in sections.asides(skill).items():
        blocks += [f"### {title}", *_bullets(texts, limit)]
    return blocks


def _profile_cell(section: sections.Section, skill: SkillReport, limit: int) -> str:
    lines = [f"**{section.title}**", section.remark]
    for entry in section.entries[:limit]:
        lines.append(f"• {_cell(entry.text)} ({_cell(wording.place(entry, skill))})")
    return "<br>".join(filter(None, [*lines, _more(len(section.entries), limit)]))


def _finding(number: int, finding: Finding, skill: SkillReport) -> list[str]:
    details = [wording.place(finding, skill), f"`{finding.rule}`"]
    details += sections.remarks(skill, finding)
    message = _words(wording.sentence(finding.message))
    blocks = [f"**{number}.** {message}<br>{' · '.join(map(_words, details))}"]
    if finding.severity == "info":
        return [f"{blocks[0]}<br>Fix: {_words(finding.fix)}"]
    if lines := marked_lines(finding)[:5]:
        digits = len(str(lines[-1].number))
        rows = [
            f"{'' if index else number:>{digits}} | {''.join(parts)}"
            for line in lines
            for index, (number, *parts) in enumerate(fold(line, 100))
        ]
        blocks.append(markdown_block(rows))
    related = [f"See {wording.place(item, skill)}: {item.note}" for item in finding.related]
    return blocks + _bullets(related, 5)


def _readiness(readiness: Readiness, limit: int) -> list[str]:
    summary = " ".join([f"**{sections.headline(readiness)}.**", *sections.caveats(readiness)])
    blocks = ["## Agent readiness report", summary]
    if not readiness.groups:
        return blocks
    verdicts = [
        [label, f"{len(readiness.standings[name]):,}", meaning]
        for name, (label, meaning) in sections.STANDINGS.items()
        if readiness.standings[name] or name in ("ready", "risky", "blocked")
    ]
    blocks += _table(["Verdict", "Skills:", "Meaning"], verdicts)
    scores = ["Skills", *(f"{number:,}" if number else "·" for number in readiness.scores)]
    blocks += _table(["Score", *(f"{score}:" for score in range(11))], [scores])

    categories = [
        [
            wording.CATEGORIES[item.category],
            *(f"{item.severities[severity]:,}" for severity in wording.SEVERITIES),
            _name(item.commonest_rule) if item.commonest_rule else "",
        ]
        for item in readiness.categories
    ]
    blocks.append("### Findings by category")
    blocks += _table(["Category", "Critical:", "Warning:", "Info:", "Commonest"], categories)
    if readiness.one_fix:
        rows = [
            [_name(i.skill.name), _cell(wording.place(i.finding, i.skill)), _cell(i.finding.fix)]
            for i in readiness.one_fix
        ]
        blocks.append("### One fix from ready")
        blocks += _table(["Skill", "Where", "Fix"], rows, min(limit, _SHORT_LIST))
    if readiness.blockers:
        rows = [
            [_name(blocker.name), _names(blocker.blocks), _names(blocker.endangers)]
            for blocker in readiness.blockers
        ]
        blocks.append("### Skills that block others")
        blocks += _table(["Skill", "Blocks", "Puts at risk"], rows, min(limit, _SHORT_LIST))
    return blocks + _skill_tables(readiness, limit)


def _names(skills: list[SkillReport]) -> str:
    return wording.listing([_name(skill.name) for skill in skills])


def _skill_tables(readiness: Readiness, limit: int) -> list[str]:
    """One table a verdict, so that cutting the blocked skills short never hides the ready ones."""
    blocks = ["### All skills"]
    for name, (label, _) in sections.STANDINGS.items():
        rows = []
        groups = [group for group in readiness.groups if standing(group.original) == name]
        if name in ("ready", "flagged"):
            groups.sort(key=lambda group: -(group.original.score or 0))
        for group in groups:
            skill = group.original
            obstacle = sections.main_obstacle(skill)
            verdict = wording.verdict(skill)
            notes = [
                verdict if verdict != skill.verdict and name != "reference" else "",
                f"{obstacle.message} ({wording.place(obstacle, skill)})" if obstacle else "",
                sections.copies(group),
            ]
            cell = "<br>".join(_cell(wording.sentence(note)) for note in notes if note)
            rows.append([_name(skill.name), wording.score(skill), _name(skill.path), cell])
        if rows:
            table = _table(["Skill", "Score:", "File", "Notes"], rows, limit)
            short = len(readiness.groups) <= _SHORT_LIST
            title = f"{label} ({len(rows):,})"
            blocks += [f"**{title}**", *table] if short else _folded(title, table)
    return blocks
