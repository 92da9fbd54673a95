"""The parts of a full report that text, Markdown and HTML share. Nothing here is escaped yet."""

from typing import NamedTuple

from ..judge.copies import Copy, Group
from ..judge.readiness import Readiness, Standing, serious
from ..model import AgentProfile, Entry, Finding, HumanProfile, SkillReport
from . import wording
from .suggestions import suggested_edits

STANDINGS: dict[Standing, tuple[str, str]] = {
    "ready": ("Ready", "can be scheduled as it is"),
    "inputs": ("Ready with inputs", "can be scheduled if the caller supplies its inputs"),
    "flagged": (
        "Ready with a flag",
        "can be scheduled if the caller passes its flag and any inputs",
    ),
    "risky": ("Risky", "may stop on some runs, or return something wrong"),
    "blocked": ("Blocked", "every unattended run stops, or cannot start"),
    "unknown": ("Unknown", "its prose, or a part that every run relies on, could not be read"),
    "reference": ("Reference", "holds no procedure, so there is nothing to schedule"),
}


class ProfileSection(NamedTuple):
    title: str
    entries: list[Entry]
    remark: str
    """Stands before the entries, or in their place."""


def _section(title: str, entries: list[Entry], if_empty: str = "none found") -> ProfileSection:
    return ProfileSection(title, entries, "" if entries else if_empty)


def human_sections(profile: HumanProfile) -> list[ProfileSection]:
    return [
        _section("Inputs provided", profile.inputs),
        _section("Context assumed", profile.context),
        _section("Errors caught", profile.errors_caught),
        _section("Who reads the output", profile.readers, "not stated"),
    ]


def agent_sections(profile: AgentProfile) -> list[ProfileSection]:
    """The agent's sections. The first four match those of `human_sections`, in order."""
    structured = "structured" if profile.structured_output else "not structured"
    parseable = "parseable" if profile.parseable_output else "not parseable"
    return [
        _section("Inputs needed up front", profile.inputs),
        _section("Context lacking", profile.context_lacking),
        _section("Unrecoverable errors", profile.unrecoverable_errors),
        ProfileSection("Output format", profile.output, f"{structured}, {parseable}"),
        _section("Where the two runs part", profile.partings, "no stop found"),
        _section("Phases never reached", profile.unreached_phases, "none"),
    ]


def numbered(skill: SkillReport) -> list[tuple[int, Finding]]:
    """The findings, gravest first, each with the number that it and its fix carry."""
    info = [finding for finding in skill.findings if finding.severity == "info"]
    return list(enumerate([*serious(skill), *info], 1))


def statement(finding: Finding) -> str:
    """A finding's message, less the words that the excerpt under it shows."""
    subject, message = finding.subject, finding.message
    if finding.excerpt and finding.severity != "info":
        message = message.replace(f": {subject}" if subject[:1] == '"' else f': "{subject}"', "")
    return wording.sentence(message)


def remarks(skill: SkillReport, finding: Finding) -> list[str]:
    """What qualifies a finding: which runs meet it, how it is inherited, how sure it is."""
    texts = [
        wording.reach(finding),
        f"via {wording.chain(skill, finding)}" if finding.via else "",
        "low confidence" if finding.confidence == "low" else "",
        "in the baseline" if finding.baselined else "",
    ]
    return [text for text in texts if text]


def main_obstacle(skill: SkillReport) -> Finding | None:
    return next(iter(serious(skill)), None)


def headline(readiness: Readiness) -> str:
    if not readiness.groups:
        return "No skill was analysed"
    if not readiness.runnable:
        return "There is nothing to schedule: every skill is reference material"
    skills = wording.count(readiness.runnable, "skill")
    return f"{readiness.schedulable:,} of {skills} can run unattended"


def standings(readiness: Readiness) -> list[tuple[Standing, str, int, str]]:
    """The rows of the table of verdicts: name, label, number of skills and meaning."""
    return [
        (name, label, len(readiness.standings[name]), meaning)
        for name, (label, meaning) in STANDINGS.items()
        if readiness.standings[name] or name in ("ready", "risky", "blocked")
    ]


def caveats(readiness: Readiness) -> list[str]:
    """The sentences that say what the headline counts."""
    flagged = len(readiness.standings["flagged"])
    reference = len(readiness.standings["reference"])
    distinct = wording.count(len(readiness.groups), "distinct skill")
    texts = []
    if inputs := len(readiness.standings["inputs"]):
        texts.append(f"{inputs:,} of them only with inputs from the caller.")
    if flagged:
        texts.append(f"{flagged:,} of them only with a flag.")
    if reference and readiness.runnable:
        texts.append(f"Not counted: {wording.count(reference, 'skill')} of reference material.")
    if readiness.files > len(readiness.groups):
        texts.append(f"{readiness.files:,} files hold {distinct}; copies are counted once.")
    if used := sum(group.original.answers_used for group in readiness.groups):
        texts.append(f"{wording.count(used, 'stored answer')} used.")
    return texts


def copies(group: Group) -> str:
    """A group's other files, as in "2 copies, 1 translation; 1 with another verdict"."""
    relations = [copy.relation for copy in group.copies]
    nouns = {"copy": "copies", "translation": "translations", "version": "versions"}
    text = ", ".join(
        wording.count(number, noun, plural)
        for noun, plural in nouns.items()
        if (number := sum(relation == noun for relation in relations))
    )
    differ = len(group.disagreeing)
    return f"{text}; {differ} with another verdict" if differ else text


def has_own_page(copy: Copy, group: Group) -> bool:
    """Whether a copy differs from its original, in its text or in its findings."""
    rules = [[f.rule for f in skill.findings] for skill in (copy.skill, group.original)]
    return copy.relation != "copy" or rules[0] != rules[1]


def closing_sections(skill: SkillReport) -> dict[str, list[str]]:
    """What follows the fixes, by heading. Empty headings are left out."""
    used = f"{wording.count(skill.answers_used, 'stored answer')} used"
    texts = {
        "Modes": wording.modes(skill),
        "Suggested edits": suggested_edits(skill),
        "Suppressed": [
            f"{item.finding.rule} ({wording.place(item.finding, skill)}): {item.reason}"
            for item in skill.suppressed
        ],
        "Second opinion": [used] if skill.answers_used else [],
        "Notes": [f"{note.text} ({wording.place(note, skill)})" for note in skill.notes],
    }
    return {title: lines for title, lines in texts.items() if lines}
