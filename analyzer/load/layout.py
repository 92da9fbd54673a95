"""Where hosts and authors keep skills, and which files are skills."""

import json
import os
from collections.abc import Callable, Iterator

from ..errors import InputError
from .decode import read_source

PROJECT_LOCATIONS = (
    ".claude/skills",
    ".agents/skills",
    ".codex/skills",
    ".cursor/skills",
    ".gemini/skills",
    ".github/skills",
    ".opencode/skills",
    ".claude/commands",
)
HOME_LOCATIONS = (
    ".claude/skills",
    ".agents/skills",
    ".codex/skills",
    ".copilot/skills",
    ".cursor/skills",
    ".gemini/skills",
    ".config/opencode/skills",
    ".openclaw/skills",
    ".hermes/skills",
    ".claude/commands",
)
HOST_FOLDERS = {location.partition("/")[0] for location in PROJECT_LOCATIONS}
PLUGIN_MARKERS = (".claude-plugin", ".codex-plugin", ".cursor-plugin", "gemini-extension.json")
CONFIG_FILES = ("asymmetry.toml", "pyproject.toml")
NEVER_SEARCHED = (".git", "node_modules")

Exists = Callable[[str], bool]

_FIXTURE_FOLDERS = (
    "test",
    "tests",
    "__tests__",
    "fixture",
    "fixtures",
    "__fixtures__",
    "testdata",
    "test-data",
    "test_data",
    "test-fixtures",
    "test_fixtures",
)


def is_main_file(path: str, exists: Exists = os.path.lexists) -> bool:
    """Whether a host runs the file as a skill: a SKILL.md, or a command file."""
    return is_skill_file(path) or is_command_file(path, exists)


def is_skill_file(path: str) -> bool:
    return os.path.basename(path).lower() == "skill.md"


def is_command_file(path: str, exists: Exists = os.path.lexists) -> bool:
    """Whether it is Markdown among Claude Code's commands, or among those of a plugin."""
    lower = path.replace(os.sep, "/").lower()
    if not lower.endswith(".md") or lower.endswith("/readme.md"):
        return False
    if "/.claude/commands/" in f"/{lower}":
        return True
    for folder in ancestors(os.path.dirname(path)):
        parent, name = os.path.split(folder)
        if exists(os.path.join(folder, "SKILL.md")):  # one of that skill's pages
            return False
        if name == "commands" and is_plugin(parent, exists):
            return True
        if any(is_within(os.path.abspath(path), listed) for listed in _listed_commands(folder)):
            return True
    return False


def _listed_commands(folder: str) -> list[str]:
    """The files and folders inside a plugin that its manifest names under `commands`."""
    listed = plugin_manifest(folder).get("commands")
    paths = listed if isinstance(listed, list) else [listed]
    return [os.path.abspath(os.path.join(folder, p)) for p in paths if isinstance(p, str)]


def plugin_manifest(folder: str) -> dict[str, object]:
    """The fields of a plugin's manifest. Like the host, it takes none from a damaged one."""
    try:
        fields = json.loads(read_source(os.path.join(folder, ".claude-plugin", "plugin.json")).text)
    except (InputError, ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}


def is_plugin(folder: str, exists: Exists = os.path.lexists) -> bool:
    """Whether a folder is a plugin's root. One in a marketplace's `plugins` needs no manifest."""
    above, group = os.path.split(os.path.dirname(folder))
    if group == "plugins" and exists(os.path.join(above, ".claude-plugin", "marketplace.json")):
        return True
    return any(exists(os.path.join(folder, marker)) for marker in PLUGIN_MARKERS)


def is_archive(path: str) -> bool:
    return path.lower().endswith((".skill", ".zip"))


def is_fixture(relative: str) -> bool:
    """Whether a skill lies in a test folder. A skill, or a group of skills, may be named `test`."""
    folders = relative.replace(os.sep, "/").lower().split("/")[:-1]
    if is_skill_file(relative):
        folders = folders[:-1]
    parents = ["", *folders]
    return any(
        folder in _FIXTURE_FOLDERS and parent not in ("skills", "commands")
        for parent, folder in zip(parents, folders, strict=False)
    )


def invocation_name(path: str) -> str:
    """The name that a host invokes a skill by: its folder's, or a command file's own."""
    if is_skill_file(path):
        return os.path.basename(os.path.dirname(path))
    return os.path.splitext(os.path.basename(path))[0]


def skill_file_in(folder: str) -> str | None:
    """The folder's SKILL.md, in whatever case it is spelt."""
    usual = os.path.join(folder, "SKILL.md")
    if os.path.lexists(usual):
        return usual
    try:
        names = sorted(filter(is_skill_file, os.listdir(folder)))
    except (OSError, ValueError):
        return None
    return os.path.join(folder, names[0]) if names else None


def ancestors(folder: str, top: str | None = None) -> Iterator[str]:
    """An absolute folder and those above it, as far as `top`."""
    while True:
        yield folder
        parent = os.path.dirname(folder)
        if folder in (top, parent):
            return
        folder = parent


def is_on_disk(folder: str, path: str) -> bool:
    """Whether a file under the folder exists or, for a member of a bundle, the bundle does."""
    return any(map(os.path.isfile, ancestors(os.path.join(folder, path), folder)))


def repository_root(folder: str) -> str | None:
    """The top of the git repository around a real, absolute folder."""
    return next((f for f in ancestors(folder) if os.path.lexists(os.path.join(f, ".git"))), None)


def plugin_root(folder: str) -> str | None:
    """The top of the plugin around a real, absolute folder."""
    return next(filter(is_plugin, ancestors(folder)), None)


def boundary_of(folder: str) -> str:
    """The top of what may be read for a folder: its git repository, its plugin, or else itself."""
    real = os.path.realpath(folder)
    return repository_root(real) or plugin_root(real) or real


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def relative_to(path: str, folder: str = os.curdir) -> str:
    """The relative path, with forward slashes. One on another Windows drive stays absolute."""
    try:
        return os.path.relpath(path, folder).replace(os.sep, "/")
    except ValueError:
        return path
