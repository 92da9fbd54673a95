"""Ties an incident to the line of a skill that it comes from, and asks if `check` foresaw it."""

from collections import Counter
from collections.abc import Sequence

from ..errors import InputError
from ..load.settings import Settings
from ..load.targets import skill_from_text
from ..model import Finding
from ..redact import quote
from . import commands
from .breakdowns.incident import Incident
from .breakdowns.timeline import any_between
from .events import Run, SkillLoad, ToolCall, is_user
from .result import Prediction, SkillTie
from .skill_text import SkillText, short_name

_NAMED_BY_SKILL = ("error", "denial", "blind-retry", "false-success", "skill-not-loaded")


class SkillsInPlay:
    """The skills that one run loaded, and the line of each that an incident comes from."""

    def __init__(self, run: Run, found: list[Incident], given: Sequence[SkillText]) -> None:
        self._given = given
        self._loaded = [(load, _text_of(load, given)) for load in run.loads]
        self._requests = [step for step in run.steps if is_user(step)]
        self._failures = Counter(
            name for i in found if i.call for name in commands.purposes(i.call)
        )
        for skill in given:
            if not any(text is skill for _, text in self._loaded):
                effect = "no failure is tied to it" if run.loads else "only its text is matched"
                run.notes.append(f"The record shows no load of `{skill.name}`, so {effect}.")

    def tie(self, incident: Incident) -> SkillTie | None:
        """The skill, and if possible its line, that the incident comes from."""
        if incident.kind == "api-error":
            return None
        if incident.kind == "skill-not-loaded" and incident.call:
            for skill in self._given:
                if short_name(incident.call.subject) in skill.names:
                    line = skill.skill.frontmatter.lines.get("disable-model-invocation")
                    disabled = line and incident.cause.id == "skill-invocation-disabled"
                    return _tie(skill, [line] if line and disabled else [], incident)
        active = [pair for pair in self._loaded if pair[0].order < incident.step.order][::-1][:10]
        texts = [text for _, text in active if text] if self._loaded else self._given
        for skill in texts:
            if lines := self._lines(incident, skill):
                return _tie(skill, lines, incident)
        # Nothing marks a skill's end, so it counts as in play until the user's next turn.
        if not active or any_between(self._requests, active[0][0], incident.step):
            return None
        load, text = active[0]
        unknown = SkillTie(name=quote(load.name), path=None, has_frontmatter=False)
        return _tie(text, [], incident) if text else unknown

    def _lines(self, incident: Incident, skill: SkillText) -> list[int]:
        call = incident.call
        if incident.kind == "unanswered-question":
            line = skill.line_of_question(call.subject if call else incident.symptom)
        elif call is None or incident.kind not in _NAMED_BY_SKILL:
            line = None
        elif call.kind == "shell":
            return self._command_lines(call, incident, skill)
        elif call.kind in ("read", "edit"):
            line = skill.line_holding("/".join(call.subject.split("/")[-2:]))
        else:
            line = skill.line_holding(call.subject if call.kind == "skill" else call.tool)
        return [line] if line else []

    def _command_lines(self, call: ToolCall, incident: Incident, skill: SkillText) -> list[int]:
        # A program that echoes the faulty line of a command points straight at it.
        for echoed in map(str.strip, call.output.splitlines()[:40]):
            in_command = len(echoed) > 15 and echoed in call.subject
            if in_command and (line := skill.line_holding(echoed)):
                return [line]
        parts = commands.main_parts(call.subject)[:30]
        name = incident.cause.name
        everything = commands.parsed(call.subject).calls[:30]
        blamed = [
            p
            for p in everything
            if p.program == name or incident.symptom.startswith(f"{p.program}:")
        ]
        parts = blamed or [p for p in parts if name and name in p.written[0]] or parts
        parts.sort(key=lambda part: -self._failures[commands.purpose(part)])
        return list(dict.fromkeys(filter(None, map(skill.line_of_command, parts))))


def _text_of(load: SkillLoad, given: Sequence[SkillText]) -> SkillText | None:
    for skill in given:
        if short_name(load.name) in skill.names:
            return skill
    try:
        skill_file = skill_from_text(load.body, "SKILL.md") if load.body.strip() else None
    except InputError:
        return None
    return SkillText(load.name, skill_file, Settings(), on_disk=False) if skill_file else None


def _tie(skill: SkillText, lines: list[int], incident: Incident) -> SkillTie:
    findings = [finding for finding in skill.findings if _foresees(finding, skill, lines, incident)]
    return SkillTie(
        name=quote(skill.name),
        path=skill.skill.source.path if skill.on_disk else None,
        has_frontmatter=skill.skill.frontmatter.body_line > 1,
        line=lines[0] if lines else None,
        text=quote(skill.lines[lines[0] - 1]) if lines else "",
        other_lines=lines[1:],
        predicted=bool(findings),
        findings=[
            Prediction(
                rule=f.rule,
                path=f.path,
                line=f.line,
                message=quote(f.message),
                fix=quote(f.fix, 500),
            )
            for f in findings[:5]
        ],
    )


def _foresees(finding: Finding, skill: SkillText, lines: list[int], incident: Incident) -> bool:
    """Whether a finding predicts this kind of failure, at its line or by its subject."""
    if finding.severity == "info" or not finding.rule.startswith(
        tuple(incident.cause.predicted_by)
    ):
        return False
    here = finding.path == skill.skill.source.path
    if here and any(finding.line <= line <= finding.end_line for line in lines):
        return True
    named = incident.cause.name and finding.subject.strip("${}") == incident.cause.name
    asks = incident.kind == "unanswered-question" and finding.category == "interactive"
    return bool(named or (asks and not lines))
