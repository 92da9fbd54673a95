"""What one run will do: the skills that were found, each with its settings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from .batch import Job, Outcome
from .checks import catalog
from .checks.team import all_rule_ids, team_rules
from .errors import InputError
from .load.answers import ANSWERS_NAME
from .load.config import Project, find_project
from .load.did_you_mean import did_you_mean
from .load.discover import Discovery, discover, problem
from .load.settings import Settings
from .model import Host, Problem, Report, SkillReport
from .read.code.command_table import read_entry

_NO_FILE = f"has stored answers, but is no file; correct or remove that path in {ANSWERS_NAME}"


@dataclass(frozen=True)
class Options:
    """What the caller asks for. It wins over the configuration."""

    host: Host | None = None
    given: Sequence[str] = ()
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    pedantic: bool = False
    config: str | bool = True
    """A configuration file, True for the nearest one, or False for none."""
    opt_in: str | None = None


@dataclass(frozen=True)
class Plan:
    project: Project
    jobs: list[Job]
    errors: list[Problem]
    skipped: list[Problem]

    @property
    def inputs(self) -> list[str]:
        """The files that the run is sure to read."""
        files = [job.target.file if job.target.text is None else "/dev/stdin" for job in self.jobs]
        files.append(self.project.answers_file)
        return [*files, self.project.file] if self.project.file else files

    def report(self, outcomes: Iterable[Outcome]) -> Report:
        skills, errors = [], list(self.errors)
        for outcome in outcomes:
            if isinstance(outcome, SkillReport):
                skills.append(outcome)
            else:
                errors.append(outcome)
        return Report(skills=skills, errors=errors, skipped=self.skipped)


def make_plan(targets: Sequence[str], options: Options, *, full: bool = False) -> Plan:
    """The jobs of a run. Raises InputError for bad options; a bad target is only recorded."""
    return plan_for(discover(targets, find_project(targets, options.config)), options, full=full)


def plan_for(discovery: Discovery, options: Options, *, full: bool = False) -> Plan:
    project = discovery.project
    team_rules.cache_clear()  # A long-lived caller may have edited them since the last run.
    _validate(project, options)
    jobs = [
        Job(target, _settings(discovery, options, target.path), full)
        for target in discovery.targets
    ]
    unused = [
        problem(project.path(path), _NO_FILE) for path in project.answers.without_a_file() if jobs
    ]
    return Plan(project, jobs, discovery.errors, [*discovery.skipped, *unused])


def _settings(discovery: Discovery, options: Options, path: str) -> Settings:
    """One skill's settings: the configuration's tables in order, and then the options."""
    project = discovery.project
    tables = project.layers_for(path)

    def last(key: str) -> Any:
        values = (getattr(table, key) for table in reversed(tables))
        return next((value for value in values if value not in (None, [])), None)

    # Selecting a rule on the command line brings it back from the configuration's `ignore`.
    ignore = [name for table in tables for name in table.ignore if name not in options.select]
    return Settings(
        host=options.host or last("host"),
        given=(*(name for table in tables for name in table.given), *options.given),
        select=tuple(options.select or last("select") or ()),
        ignore=(*ignore, *options.ignore),
        severities={
            rule: table.severity[name]
            for table in tables
            # Broad names first, so that a rule's own entry beats its category's.
            for name in sorted(table.severity, key=len)
            for rule in all_rule_ids(project.rule_folders)
            if catalog.matches(rule, (name,))
        },
        pedantic=options.pedantic or bool(last("pedantic")),
        opt_in=options.opt_in,
        interactive=bool(last("interactive")),
        rule_folders=project.rule_folders,
        commands=tuple(project.config.commands),
        answers=project.answers,
        removed=discovery.removed,
    )


def _validate(project: Project, options: Options) -> None:
    if options.host not in (None, *get_args(Host)):
        near = did_you_mean(str(options.host), get_args(Host))
        raise InputError("host", f"unknown host `{options.host}`{near}")
    for row in project.config.commands:
        read_entry(row, project.file or "")
    named = [("--select", name) for name in options.select]
    named += [("--ignore", name) for name in options.ignore]
    for table in (project.config, *project.config.overrides):
        in_table = (*table.select, *table.ignore, *table.severity)
        named += [(project.file or "", name) for name in in_table]
    known = all_rule_ids(project.rule_folders) if named or project.config.rule_folders else []
    for where, name in named:
        if not any(catalog.matches(rule, (name,)) for rule in known):
            raise unknown_rule(where, name, known)


def unknown_rule(where: str, name: str, known: list[str]) -> InputError:
    near = did_you_mean(name, [*known, *(rule.partition("/")[0] for rule in known)])
    return InputError(where, f"unknown rule `{name}`{near or '; `asymmetry explain` lists them'}")
