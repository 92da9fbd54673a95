"""The functions that `asymmetry` exports."""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from typing import TypedDict, Unpack

from .batch import run_jobs
from .errors import InputError
from .load.config import find_project
from .load.discover import Discovery
from .load.targets import STDIN, Target, load_skill
from .model import Host, Problem, Report, SkillReport
from .pipeline import analyze_skill
from .plan import Options, make_plan, plan_for

StrPath = str | os.PathLike[str]


class Keywords(TypedDict, total=False):
    """The keyword arguments. Each means what the command line's option of that name does."""

    host: Host | None
    given: Sequence[str]
    select: Sequence[str]
    ignore: Sequence[str]
    pedantic: bool
    config: StrPath | bool


def analyze(target: StrPath = os.curdir, **keywords: Unpack[Keywords]) -> Report:
    """The full report on a file, a folder, a bundle or an installed skill.

    Raises InputError if no skill could be analysed. Otherwise failures are in `errors`.
    """
    plan = make_plan([os.fspath(target)], _options(keywords), full=True)
    report = plan.report(run_jobs(plan.jobs))
    if not report.skills:
        raise InputError(report.errors[0].path, report.errors[0].message)
    return report


def analyze_text(text: str, path: str = STDIN, **keywords: Unpack[Keywords]) -> SkillReport:
    """The full report on the content of a SKILL.md. It reads no file unless `config` says to."""
    options = _options({"config": False, **keywords})
    discovery = Discovery(find_project([], options.config), [Target(path, text=text)])
    (job,) = plan_for(discovery, options).jobs
    return analyze_skill(load_skill(job.target), job.settings, full=True)


def analyze_many(
    targets: Iterable[StrPath],
    *,
    executor: Executor | None = None,
    jobs: int | None = None,
    full: bool = False,
    **keywords: Unpack[Keywords],
) -> Iterator[SkillReport | Problem]:
    """A report or a problem for each skill, in a stable order, holding only a few in memory.

    The work runs on `executor`, which is left open; `jobs` then says how many workers it has.
    Without one it runs here, or on `jobs` processes of our own.
    """
    names = [targets] if isinstance(targets, str | os.PathLike) else targets
    paths = [os.fspath(name) for name in names]
    if paths:
        plan = make_plan(paths, _options(keywords), full=full)
        yield from plan.errors
        yield from run_jobs(plan.jobs, jobs or (None if executor else 1), executor)


def _options(keywords: Keywords) -> Options:
    for unknown in keywords.keys() - Keywords.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {unknown!r}")
    config = keywords.get("config", True)
    return Options(
        host=keywords.get("host"),
        given=_names(keywords.get("given", ())),
        select=_names(keywords.get("select", ())),
        ignore=_names(keywords.get("ignore", ())),
        pedantic=keywords.get("pedantic", False),
        config=config if isinstance(config, bool) else os.fspath(config),
    )


def _names(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
