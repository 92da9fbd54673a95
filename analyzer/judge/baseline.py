"""The findings that a repository has accepted for now, so that only new ones fail."""

import json
import os
from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from pydantic import ConfigDict, Field, ValidationError

from ..errors import InputError
from ..load import layout
from ..load.config import describe
from ..load.decode import decode, open_regular
from ..model import Finding, Model, SkillReport

VERSION = 1


class Accepted(Model):
    model_config = ConfigDict(extra="forbid")

    rule: str
    fingerprint: str
    severity: Literal["critical", "warning"]
    always: bool
    subject: str = Field("", description="For whoever reviews the file; it is not matched.")

    def covers(self, finding: Finding) -> bool:
        """A finding that has grown worse is a new one."""
        graver = finding.severity == "critical" and self.severity != "critical"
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
            fault = describe(error, BaselineFile)
            raise InputError(path, f"is not a baseline ({fault}); {again}") from None

    def mark(self, skill: SkillReport) -> SkillReport:
        """Sets `baselined` on the known findings. The verdict and the score stay as they are."""
        entry = self._entry(skill)
        if entry is None:
            return skill
        known = {(item.rule, item.fingerprint): item for item in entry.findings}
        findings = []
        for finding in skill.findings:
            item = known.get((finding.rule, finding.fingerprint))
            covered = item is not None and item.covers(finding)
            findings.append(finding.model_copy(update={"baselined": True}) if covered else finding)
        return skill.model_copy(update={"findings": findings})

    def accepts_unknown(self, skill: SkillReport) -> bool:
        entry = self._entry(skill)
        return entry is not None and entry.unknown

    def updated(self, skills: Iterable[SkillReport]) -> "Baseline":
        """These skills as they are now. The other entries stay, while their skills exist."""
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
        """By name, the entries whose file has gone. A copy of a skill inherits nothing."""
        return {entry.name: entry for key, entry in self.skills.items() if not self._exists(key)}

    def _key(self, skill: SkillReport) -> str:
        return layout.relative_to(os.path.realpath(skill.path), self._folder)

    def _exists(self, key: str) -> bool:
        path = os.path.join(self._folder, key)
        # The path of a skill in a bundle runs through the bundle's file.
        return any(map(os.path.isfile, layout.ancestors(path, self._folder)))


def _accepted(skill: SkillReport) -> list[Accepted]:
    """Sorted by content, so that moving lines does not change the file."""
    return [
        Accepted(
            rule=finding.rule,
            fingerprint=finding.fingerprint,
            severity=finding.severity,
            always=finding.always,
            subject=finding.subject[:100],
        )
        for finding in sorted(skill.findings, key=lambda f: (f.rule, f.fingerprint))
        if finding.severity != "info"
    ]
