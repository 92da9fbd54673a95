"""What `asymmetry.toml` may hold. The published schema is generated from these."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from ..model import Host, Severity

FailOn = Literal["blocked", "critical", "warning", "never"]


class ConfigTable(BaseModel):
    model_config = ConfigDict(
        alias_generator=lambda name: name.replace("_", "-"),
        defer_build=True,
        extra="forbid",
        frozen=True,
        strict=True,
    )


class SkillSettings(ConfigTable):
    host: Host | None = Field(None, description="The agent that runs the skills.")
    given: list[str] = Field([], description="Inputs that every caller supplies.")
    select: list[str] = Field([], description="Run only these rules, kinds or categories.")
    ignore: list[str] = Field([], description="Never run these rules, kinds or categories.")
    severity: dict[str, Severity] = Field({}, description="A severity by rule, kind or category.")
    pedantic: bool | None = Field(None, description="Count low-confidence findings too.")
    interactive: bool | None = Field(None, description="The skills are meant for a person.")


class Override(SkillSettings):
    """Settings for some of the skills. Lists add to those above, except `select`."""

    paths: list[str] = Field(min_length=1, description="Patterns, as in .gitignore.")


class Config(SkillSettings):
    """asymmetry.toml, or [tool.asymmetry] in pyproject.toml. Paths start from that file."""

    exclude: list[str] = Field([], description="Skills to pass over: patterns, as in .gitignore.")
    include_fixtures: bool = Field(False, description="Check skills in test folders too.")
    fail_on: FailOn = Field("critical", description="What makes `check` exit 1.")
    min_score: int | None = Field(None, ge=0, le=10, description="The lowest score that passes.")
    gate_interactive: bool = Field(
        False, description="Let skills that are interactive by design fail the gate."
    )
    baseline: str | None = Field(None, description="The baseline file, if not the usual one.")
    rule_folders: list[str] = Field([], description="Folders of the team's own phrase rules.")
    commands: list[dict[str, object]] = Field(
        [], description="The team's own commands that need a person."
    )
    overrides: list[Override] = Field([], description="Settings by path. Later ones win.")
