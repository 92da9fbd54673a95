"""What `suggest` says beside its diff: each edit's gain, and what is left to the author."""

from collections import Counter

from ..model import Finding, Fix, SkillReport, Suggestions
from . import wording
from .terminal import wrap


def prediction(skill: SkillReport, after: Fix | Suggestions) -> str:
    """The score and verdict before and after, as in "2/10 blocked -> 9/10 ready"."""
    score, mode = after.score_after, after.mode_after
    verdict = after.verdict_after + (f" with `{mode.flag}`" if mode else "")
    if skill.score is None or score is None:
        return f"{skill.verdict} -> {verdict}"
    if (score, after.verdict_after) == (skill.score, skill.verdict):
        return f"stays {score}/10 {verdict}"
    return f"{skill.score}/10 {skill.verdict} -> {score}/10 {verdict}"


def effect(skill: SkillReport, fix: Fix) -> str:
    """What an edit does to the findings, in a sentence or two."""
    findings = {finding.fingerprint: finding for finding in skill.findings}
    said = []
    if fix.removes:
        rules = Counter(findings[fingerprint].rule for fingerprint in fix.removes)
        names = [rule if n == 1 else f"{rule} ({n})" for rule, n in rules.items()]
        said.append(f"Removes {wording.listing(names)}.")
    if fix.stops:
        places = wording.listing([wording.place(findings[each], skill) for each in fix.stops])
        said.append(f"At {places} it only turns a hang into a loud stop: the skill stays blocked.")
    return " ".join(said)


def gain(skill: SkillReport) -> str:
    """One sentence on what the suggested edits do together, if there are any."""
    found = skill.suggestions
    if not (found and found.fixes):
        return ""
    after = prediction(skill, found)
    edits = wording.count(len(found.fixes), "edit")
    return f"`asymmetry suggest` prints {edits} as a diff. Predicted: {after}."


def suggested_edits(skill: SkillReport) -> list[str]:
    """Lines for the full reports: the gain of all the edits, then each one's, best first."""
    fixes = skill.suggestions.fixes if skill.suggestions else []
    each = [f"{_headline(skill, fix, len(fixes))}. {effect(skill, fix)}" for fix in fixes]
    return [gain(skill), *each] if each else []


def _headline(skill: SkillReport, fix: Fix, fixes: int) -> str:
    alone = prediction(skill, fix)
    return fix.summary + (f" (alone: {alone})" if fixes > 1 else "")


def render_suggestions(skill: SkillReport, no_diff: str | None = None) -> str:
    """A skill's fixes and open decisions. With `no_diff`, a reason, the edits are spelt out."""
    if skill.suggestions is None:
        return ""
    fixes, after = skill.suggestions.fixes, skill.suggestions
    together = prediction(skill, after)
    state = f"{wording.score(skill)} {skill.verdict}, no edit to suggest"
    lines = wrap(f"{skill.path}: {together + ' (predicted)' if fixes else state}", rest="  ")
    for number, fix in enumerate(fixes, 1):
        lines += wrap(_headline(skill, fix, len(fixes)), f"  {number}. ")
        lines += wrap(effect(skill, fix), "     ")
        for edit in fix.edits if no_diff else ():
            lines += wrap(f"At {edit.path}:{edit.line}:", "     ")
            for mark, text in (("-", edit.old), ("+", edit.new)):
                for line in filter(str.strip, text.split("\n")):
                    lines += wrap(line, f"       {mark} ")
    if fixes and no_diff:
        lines += wrap(f"No diff is possible, so make these edits by hand: {no_diff}.", "  ")
    return "\n".join([*lines, *_decisions(skill)]) + "\n"


def _decisions(skill: SkillReport) -> list[str]:
    findings = {finding.fingerprint: finding for finding in skill.findings}
    alike: dict[tuple[str, str], list[Finding]] = {}
    for decision in skill.suggestions.decisions if skill.suggestions else ():
        finding = findings[decision.fingerprint]
        alike.setdefault((finding.rule, decision.reason), []).append(finding)
    lines = ["  For the author to decide:"] if alike else []
    for (rule, reason), same in alike.items():
        places = wording.listing([wording.place(finding, skill) for finding in same])
        lines += wrap(f"{places}, {rule}: {reason}. {same[0].fix}", "  - ")
    return lines
