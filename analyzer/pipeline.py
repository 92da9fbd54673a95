"""One loaded skill in, its report out: read, flow, checks, judge."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from .checks.engine import run_checks
from .flow.analysis import Analysis
from .judge.report import judge
from .judge.secrets import secrets_of, without_secrets
from .load.settings import Settings
from .load.skill import Skill
from .model import SkillReport

if TYPE_CHECKING:
    from .brief.result import Brief


def analyze_skill(skill: Skill, settings: Settings, *, full: bool = False) -> SkillReport:
    """The skill's report. `full` adds the profiles, graph, footprint and suggested edits."""
    analysis = Analysis(skill, settings)
    results = analysis.result_of(run_checks)
    report = judge(analysis, results, full=full)
    secrets = analysis.result_of(secrets_of)
    if not full:
        return without_secrets(report, secrets)
    from .brief.build import make_brief
    from .brief.footprint import footprint_of
    from .fixes.engine import suggest_fixes  # `check` has no use for it, and must start fast.

    fixes = suggest_fixes(analysis, results, report, lambda copy: analyze_skill(copy, settings))
    extras = {"suggestions": fixes, "footprint": footprint_of(analysis, make_brief(analysis, {}))}
    return without_secrets(report.model_copy(update=extras), secrets)


def brief_skill(skill: Skill, settings: Settings, values: Mapping[str, str]) -> "Brief":
    """The skill's brief. `values` holds the inputs to put into the command line, by name."""
    from .brief.build import make_brief

    return make_brief(Analysis(skill, settings), values)
