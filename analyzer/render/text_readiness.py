"""The readiness report of many skills, for a terminal."""

from rich.cells import cell_len, set_cell_size

from ..judge.readiness import SCHEDULABLE, Readiness, standing
from . import causes, needs, sections, wording
from .escape import terminal
from .terminal import Paint, cut_to_width, wrap

_BAR = 40
_MAX_ONE_FIX = 20


def readiness_blocks(readiness: Readiness, paint: Paint) -> list[list[str]]:
    summary = " ".join([f"{sections.headline(readiness)}.", *sections.caveats(readiness)])
    blocks = [[paint("AGENT READINESS REPORT", "bold"), *wrap(summary)]]
    if not readiness.groups:
        return blocks
    parts = {
        "VERDICTS": _verdicts(readiness, paint),
        "FIX FIRST": _causes(readiness, paint),
        "SCORES": _scores(readiness),
        "FINDINGS BY CATEGORY": _categories(readiness),
        "ONE FIX FROM READY": _one_fix(readiness, paint),
        "SKILLS THAT BLOCK OTHERS": _blockers(readiness),
        "ALL SKILLS": _skills(readiness, paint),
    }
    blocks += [[paint(title, "bold"), *(rows or ["  none"])] for title, rows in parts.items()]
    return [*blocks, ["For one skill's findings and fixes, run: asymmetry report PATH"]]


def _verdicts(readiness: Readiness, paint: Paint) -> list[str]:
    return [
        f"  {paint(label.ljust(18), name)}{skills:>6,}  {meaning}"
        for name, label, skills, meaning in sections.standings(readiness)
    ]


def _causes(readiness: Readiness, paint: Paint) -> list[str]:
    rows = []
    for number, cause in enumerate(readiness.causes, 1):
        title = f"{causes.cause_title(cause)} {causes.cause_reach(cause)}"
        rows += [paint(row, "bold") for row in wrap(title, f"  {number}. ")]
        rows += wrap(wording.listing([skill.name for skill in cause.holds_back]), "     ")
        rows += wrap(causes.cause_example(cause), "     ")
    return rows


def _scores(readiness: Readiness) -> list[str]:
    most = max(readiness.scores)
    return [
        f"  {score:>2}/10 {number:>6,}  {'#' * max(1, number * min(most, _BAR) // most)}"
        for score, number in reversed(list(enumerate(readiness.scores)))
        if number
    ]


def _categories(readiness: Readiness) -> list[str]:
    rows = [f"  {'':<24}{'critical':>10}{'warning':>10}{'info':>10}  commonest"]
    for item in readiness.categories:
        counts = "".join(f"{item.severities[severity]:>10,}" for severity in wording.SEVERITIES)
        rule = terminal(item.commonest_rule or "-")
        rows.append(f"  {wording.CATEGORIES[item.category]:<24}{counts}  {rule}")
    return rows


def _one_fix(readiness: Readiness, paint: Paint) -> list[str]:
    rows = []
    for item in readiness.one_fix[:_MAX_ONE_FIX]:
        where = terminal(f"{item.finding.path}:{item.finding.line}")
        rows.append(f"  {paint(terminal(item.skill.name), 'bold')}  {paint(where, 'dim')}")
        rows += [
            *wrap(wording.sentence(item.finding.message), "    "),
            *wrap(item.finding.fix, "    Fix: "),
        ]
    if (more := len(readiness.one_fix) - _MAX_ONE_FIX) > 0:
        rows.append(f'  ... and {more:,} more, marked "one fix" below')
    return rows


def _blockers(readiness: Readiness) -> list[str]:
    rows = []
    for blocker in readiness.blockers:
        effects = [
            f"{verb} {wording.listing([skill.name for skill in skills], 10)}"
            for verb, skills in (("blocks", blocker.blocks), ("puts at risk", blocker.endangers))
            if skills
        ]
        rows += wrap(f"{blocker.name} {'; '.join(effects)}", "  ", "    ")
    return rows


def _skills(readiness: Readiness, paint: Paint) -> list[str]:
    names = [cut_to_width(terminal(group.original.name), 36) for group in readiness.groups]
    column = max(map(cell_len, names))
    one_fix = {item.skill.path for item in readiness.one_fix}
    rows = []
    for name, group in zip(names, readiness.groups, strict=True):
        skill = group.original
        label = "reference" if standing(skill) == "reference" else skill.verdict
        score = "-" if skill.score is None else wording.score(skill)
        path = terminal(skill.path)
        if left := readiness.fixes_left[skill.path]:
            fixes = (
                "one fix"
                if skill.path in one_fix
                else wording.count(left, "fix left", "fixes left")
            )
            path += f" ({fixes})"
        padded = set_cell_size(name, column)
        rows.append(f"  {paint(label.ljust(9), label)} {score:>5}  {padded}  {path}")
        verdict = wording.verdict(skill)
        remarks = [verdict if label != "reference" and verdict != label else ""]
        if standing(skill) in SCHEDULABLE:
            remarks += [f"{name}: {text}" for name, text in needs.needs_and_effects(skill).items()]
        remarks.append(sections.copies(group))
        remarks += [f"{c.skill.path}: {wording.verdict(c.skill)}" for c in group.disagreeing]
        rows += [row for text in remarks if text for row in wrap(text, " " * 21)]
    return rows
