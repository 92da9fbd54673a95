"""Finding and reading the configuration."""

import os
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from ..errors import InputError
from . import layout
from .answers import ANSWERS_NAME, Answers, read_answers
from .config_model import Config, SkillSettings
from .decode import read_source
from .ignores import compile_patterns, is_pattern
from .source import Source
from .validation import first_fault

BASELINE_NAME = ".asymmetry-baseline.json"


@dataclass(frozen=True)
class Project:
    """A configuration and the folder that its paths start from."""

    root: str
    config: Config
    file: str | None = None
    uses_answers: bool = True

    def path(self, relative: str) -> str:
        return layout.relative_to(os.path.join(self.root, relative))

    @property
    def baseline_file(self) -> str:
        return self.path(self.config.baseline or BASELINE_NAME)

    @property
    def answers_file(self) -> str:
        return self.path(ANSWERS_NAME)

    @cached_property
    def answers(self) -> Answers:
        return read_answers(self.answers_file) if self.uses_answers else Answers(self.root)

    @cached_property
    def rule_folders(self) -> tuple[str, ...]:
        return tuple(os.path.join(self.root, folder) for folder in self.config.rule_folders)

    def excludes(self, path: str) -> bool:
        return self._matches(path, self.config.exclude)

    def layers_for(self, path: str) -> list[SkillSettings]:
        """The tables of the configuration that apply to a skill. Later ones win."""
        return [self.config, *(o for o in self.config.overrides if self._matches(path, o.paths))]

    def _matches(self, path: str, patterns: list[str]) -> bool:
        if not patterns:
            return False
        # A skill may be known by the path of a link to it, or by its real one.
        places = {os.path.abspath(path), os.path.realpath(path)}
        spec = compile_patterns(tuple(pattern.removeprefix("./") for pattern in patterns))
        inside = (place for place in places if layout.is_within(place, self.root))
        return any(spec.match_file(layout.relative_to(place, self.root)) for place in inside)


def find_project(targets: Sequence[str], config: str | bool = True) -> Project:
    """The nearest configuration above the targets. `config` may name a file, or be False."""
    if isinstance(config, str):
        project = _read_project(config)
        if project is None:
            raise InputError(config, "has no [tool.asymmetry] table")
        return project
    start = _common_folder(targets)
    repository = layout.repository_root(start)
    folders = list(layout.ancestors(start, repository))
    for folder in folders if config else ():
        for name in layout.CONFIG_FILES:
            file = os.path.join(folder, name)
            if os.path.lexists(file) and (project := _read_project(layout.relative_to(file))):
                return project
    kept = (BASELINE_NAME, ANSWERS_NAME)
    marked = (f for name in kept for f in folders if os.path.lexists(os.path.join(f, name)))
    root = next(marked, None) or repository
    if root is None:
        root = os.getcwd() if layout.is_within(start, os.getcwd()) else start
    return Project(root, Config.model_construct(), uses_answers=bool(config))


def _common_folder(targets: Sequence[str]) -> str:
    paths = [os.path.realpath(target) for target in targets if os.path.exists(target)]
    # A target from elsewhere must not switch off the settings of the project at hand.
    here = os.path.realpath(layout.boundary_of(os.curdir))
    paths = [path for path in paths if layout.is_within(path, here)] or paths
    folders = [path if os.path.isdir(path) else os.path.dirname(path) for path in paths]
    try:
        return os.path.commonpath(folders)
    except ValueError:  # No target is a path, or they are on several drives.
        return os.getcwd()


def _read_project(file: str) -> Project | None:
    source = read_source(file)
    in_pyproject = os.path.basename(file) == "pyproject.toml"
    if in_pyproject and "asymmetry" not in source.text:
        return None
    table = _parse_toml(source)
    tools = table.get("tool")
    if isinstance(tools, dict) and "asymmetry" in tools and (in_pyproject or len(table) == 1):
        table = tools["asymmetry"]
    elif in_pyproject:
        return None
    try:
        config = Config.model_validate(table)
    except ValidationError as error:
        raise InputError(file, first_fault(error, Config)) from None
    for pattern in (*config.exclude, *(p for o in config.overrides for p in o.paths)):
        if not is_pattern(pattern):
            raise InputError(file, f"`{pattern}` is not a valid path pattern")
    return Project(os.path.realpath(os.path.dirname(file)), config, file)


def _parse_toml(source: Source) -> Any:
    """The file's TOML. If it is invalid, it is tried again with typographic quotes made plain."""
    with suppress(ValueError, RecursionError):
        return tomllib.loads(source.text)
    try:
        return tomllib.loads(source.plain)
    except (ValueError, RecursionError) as error:
        raise InputError(source.path, f"is not valid TOML: {error}") from None
