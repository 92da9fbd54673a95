"""Analysing the skills that a change touches, as they are and as they were."""

import os
from collections.abc import Callable, Sequence
from contextlib import chdir
from tempfile import TemporaryDirectory

from .errors import InputError
from .judge.comparison import Comparison, SkillChange, compare, paired
from .judge.gate import Gate
from .load import git, layout
from .load.changes import ChangedFiles
from .load.config import find_project
from .load.discover import Discovery, problem
from .load.snapshot import write_snapshot
from .model import Report
from .plan import Options, Plan, plan_for

Run = Callable[[Plan], Report]

_ORDER = ["worse", "added", "better", "removed", "same"]


def compare_with(
    ref: str, targets: Sequence[str], options: Options, gate: Gate, run: Run
) -> Comparison:
    """What has changed since `ref`, with each side under its own configuration.

    It changes the working directory while it runs.
    """
    top = git.repository_of(targets[0] if targets else os.curdir, "diff")
    base = git.merge_base(ref, top, "diff")
    names = [_path_in(top, target) for target in targets or [os.curdir]]
    changes = ChangedFiles(git.changed_since(base, top), find_project(names, options.config))
    found = changes.narrow([name for name in names if not changes.removes(name)])
    after = run(plan_for(found, options, full=True))
    # A skill that reaches a changed file, on either side, has a page that leads to it on this one.
    wanted = {target.path for target in found.targets} | {error.path for error in after.errors}
    before = Report(skills=[])
    if wanted or changes.removed.paths or changes.include_settings():
        before = _before(top, base, names, options, changes, wanted, run)

    failed = {error.path for error in after.errors}
    skills = []
    for old, new in paired([s for s in before.skills if s.path not in failed], after.skills):
        change = compare(old, new, gate)
        if any(changes.affect(skill) for skill in (old, new) if skill):
            skills.append(change)
        elif _differs(change):
            skills.append(change.model_copy(update={"settings_only": changes.include_settings()}))
    # Repairing a file that could not be read is no fault of the change.
    unread = [
        problem(e.path, f"counted as added: at `{ref}` it {e.message}")
        for e in before.errors
        if e.path not in failed and os.path.lexists(e.path)
    ]
    return Comparison(
        ref=ref,
        base=base,
        settings_changed=changes.include_settings(),
        skills=sorted(skills, key=lambda s: (not s.fails, _ORDER.index(s.direction), s.path)),
        errors=[error for error in after.errors if changes.should_report(error.path, None)],
        skipped=[*after.skipped, *unread],
    )


def _path_in(top: str, target: str) -> str:
    """The target's path from the working directory, which means the same on both sides."""
    if not layout.is_within(os.path.realpath(target), top) or target == "-":
        raise InputError(target, "is not a path in the repository, which diff needs")
    return layout.relative_to(os.path.realpath(target))


def _before(
    top: str,
    base: str,
    names: list[str],
    options: Options,
    changes: ChangedFiles,
    wanted: set[str],
    run: Run,
) -> Report:
    """The wanted skills, and those that are gone, at the commit."""
    with TemporaryDirectory(prefix="asymmetry-") as scratch:
        # Its place under the scratch folder is its real one, so relative paths mean the same.
        def mirrored(path: str) -> str:
            below_root = os.path.splitdrive(os.path.realpath(path))[1].lstrip(os.sep)
            return os.path.join(os.path.realpath(scratch), below_root)

        write_snapshot(top, base, mirrored(top))
        if isinstance(config := options.config, str):
            config = (
                mirrored(config) if os.path.exists(mirrored(config)) else os.path.abspath(config)
            )
        here, everything = os.getcwd(), changes.include_settings()
        os.makedirs(mirrored(here), exist_ok=True)
        with chdir(mirrored(here)):
            try:
                found = Discovery(find_project(names, config))
                for name in filter(os.path.exists, names):
                    (found.add_folder if os.path.isdir(name) else found.add)(name)
                # Git tracks these, though a search may pass them over as ignored.
                for path in filter(os.path.isfile, sorted(wanted)):
                    found.add(path)
                found.targets = [
                    target
                    for target in found.targets
                    if everything
                    or target.path in wanted
                    or changes.touches(os.path.join(here, target.file))
                ]
                return run(plan_for(found, options, full=True))
            except InputError as error:
                raise InputError(error.path, f"at {base[:12]}: {error.message}") from None


def _differs(change: SkillChange) -> bool:
    findings = change.findings_new or change.findings_fixed or change.findings_suppressed
    return bool(change.direction != "same" or findings or any(dict(change.footprint_new).values()))
