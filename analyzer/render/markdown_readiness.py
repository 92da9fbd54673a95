"""The readiness report of many skills, as Markdown."""

from ..judge.readiness import SCHEDULABLE, Readiness, standing
from ..model import SkillReport
from . import causes, needs, sections, wording
from . import markdown_parts as md

_SHORT_LIST = 15


def readiness_blocks(readiness: Readiness, limit: int) -> list[str]:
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
                f"{md.cell(causes.cause_title(cause))}<br>{md.cell(causes.cause_example(cause))}",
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
