"""The findings that a repository has accepted for now, so that only new ones fail."""

import json
import os
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Literal

from pydantic import ConfigDict, Field, ValidationError

from ..errors import InputError
from ..load import layout
from ..load.decode import decode, open_regular
from ..load.validation import first_fault
from ..model import Finding, Model, SkillReport
from ..read.document import Document
from ..read.former_spans import FormerSpans, is_a_ban, recorded_as

VERSION = 1

ReadPage = Callable[[str], Document | None]
"""One of a skill's Markdown files, by its path in the report."""

# Ends a subject, since a new field would make the file unreadable to 0.1.0.
_CONDITIONAL = " (on some runs)"
_MOST_TWINS = 20


class Accepted(Model):
    model_config = ConfigDict(extra="forbid")

    rule: str
    fingerprint: str
    severity: Literal["critical", "warning"]
    always: bool
    subject: str = Field("", description="For whoever reviews the file; it is not matched.")

    def covers(self, finding: Finding) -> bool:
        """Whether this entry accepts the finding. It does not if the finding has grown worse."""
        graver = finding.severity == "critical" and self.severity != "critical"
        is_reread = is_a_ban(finding) or finding.fingerprint != self.fingerprint
        if is_reread and not self.subject.endswith(_CONDITIONAL):
            # 0.1.0 saw conditions that later readers do not: its `ask-if` may now be an `ask`,
            # and it took "never push without approval" to hold on some runs only.
            return not graver
        return not graver and (self.always or not finding.always)


class AcceptedSkill(Model):
    model_config = ConfigDict(extra="forbid")

    name: str
    unknown: bool = Field(False, description="Its verdict was `unknown`.")
    findings: list[Accepted]


class BaselineFile(Model):
    """Written by `asymmetry baseline`. Skills are keyed by their path from this file's folder."""

    model_config = ConfigDict(extra="forbid")

    version: Literal[1]
    skills: dict[str, AcceptedSkill]


class Baseline:
    def __init__(self, path: str, skills: dict[str, AcceptedSkill]) -> None:
        self.path = path
        self.skills = skills
        self._folder = os.path.realpath(os.path.dirname(path))

    @classmethod
    def read(cls, path: str) -> "Baseline":
        # It grows with the repository, so the size limit for one skill does not apply.
        with open_regular(path, path) as file:
            text = decode(file.read(), path)
        again = "delete it and run `asymmetry baseline`"
        try:
            content = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(path, f"is not valid JSON ({error}); {again}") from None
        version = content.get("version") if isinstance(content, dict) else None
        if isinstance(version, int) and version > VERSION:
            raise InputError(path, f"is a version {version} baseline; upgrade asymmetry to read it")
        try:
            return cls(path, BaselineFile.model_validate(content).skills)
        except ValidationError as error:
            fault = first_fault(error, BaselineFile)
            raise InputError(path, f"is not a baseline ({fault}); {again}") from None

    def mark(self, skill: SkillReport, read: ReadPage) -> SkillReport:
        """Sets `baselined` on the known findings. The verdict and the score stay as they are."""
        entry = self._entry(skill)
        if entry is None:
            return skill
        known = _known(skill, entry.findings, read)
        findings = [
            finding.model_copy(update={"baselined": True}) if index in known else finding
            for index, finding in enumerate(skill.findings)
        ]
        return skill.model_copy(update={"findings": findings})

    def accepts_unknown(self, skill: SkillReport) -> bool:
        entry = self._entry(skill)
        return entry is not None and entry.unknown

    def updated(self, skills: Iterable[SkillReport]) -> "Baseline":
        """A baseline with these skills as they are now. Others stay while their files exist."""
        entries = {key: entry for key, entry in self.skills.items() if self._exists(key)}
        for skill in skills:
            entries[self._key(skill)] = AcceptedSkill(
                name=skill.name, unknown=skill.verdict == "unknown", findings=_accepted(skill)
            )
        kept = {key: entry for key, entry in entries.items() if entry.findings or entry.unknown}
        return Baseline(self.path, dict(sorted(kept.items())))

    def as_json(self) -> str:
        content = BaselineFile(version=1, skills=self.skills)
        return content.model_dump_json(indent=2, exclude_defaults=True) + "\n"

    def _entry(self, skill: SkillReport) -> AcceptedSkill | None:
        return self.skills.get(self._key(skill)) or self._moved.get(skill.name)

    @cached_property
    def _moved(self) -> dict[str, AcceptedSkill]:
        """The entries whose file has gone, by name, for matching with a skill that has moved."""
        return {entry.name: entry for key, entry in self.skills.items() if not self._exists(key)}

    def _key(self, skill: SkillReport) -> str:
        return layout.relative_to(os.path.realpath(skill.path), self._folder)

    def _exists(self, key: str) -> bool:
        return layout.is_on_disk(self._folder, key)


def _known(skill: SkillReport, accepted: list[Accepted], read: ReadPage) -> set[int]:
    """The indexes of the accepted findings. An entry accepts one, the closest match first."""
    unused = {(item.rule, item.fingerprint): item for item in accepted}
    for suppressed in skill.suppressed:
        unused.pop((suppressed.finding.rule, suppressed.finding.fingerprint), None)
    known, unmatched = set(), {}
    for index, finding in enumerate(skill.findings):
        item = unused.pop((finding.rule, finding.fingerprint), None)
        if item and item.covers(finding):
            known.add(index)
        elif item is None and finding.severity != "info":
            unmatched[index] = finding

    @cache
    def spans_in(path: str) -> FormerSpans | None:
        document = read(path)
        return FormerSpans(document) if document else None

    for former in (FormerSpans.same_sentence, FormerSpans.tokens, FormerSpans.same_gate):
        for index, finding in list(unmatched.items()):
            family = finding.rule if former is FormerSpans.tokens else f"{finding.category}/"
            rules = sorted({rule for rule, _ in unused if rule.startswith(family)})
            # The file is read again only here, so an up-to-date baseline costs nothing.
            if not rules or (spans := spans_in(finding.path)) is None:
                continue
            twins = min(len(accepted) + len(skill.suppressed), _MOST_TWINS)
            keys = recorded_as(rules, finding.path, former(spans, finding), twins)
            if items := [unused[key] for key in keys if key in unused]:
                item = next((item for item in items if item.covers(finding)), items[0])
                del unused[item.rule, item.fingerprint], unmatched[index]
                if item.covers(finding):
                    known.add(index)
    return known


def _accepted(skill: SkillReport) -> list[Accepted]:
    """A skill's entries, sorted by content so that moving lines does not change the file."""
    return [
        Accepted(
            rule=finding.rule,
            fingerprint=finding.fingerprint,
            severity=finding.severity,
            always=finding.always,
            subject=finding.subject[:100] + ("" if finding.always else _CONDITIONAL),
        )
        for finding in sorted(skill.findings, key=lambda f: (f.rule, f.fingerprint))
        if finding.severity != "info"
    ]
