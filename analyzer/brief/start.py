"""How a host is made to find a skill, and the name that starts it."""

import os
from typing import NamedTuple

from ..load import layout
from ..load.skill import Skill
from ..model import Host
from ..read.hosts import host_profiles

_PLUGIN_FOLDERS = ("skills", "commands")


class Start(NamedTuple):
    name: str
    options: list[str]
    notes: list[str]


def is_typed(skill: Skill, host: Host | None) -> bool:
    """Whether the prompt starts the skill as a command, so that the model need not choose it."""
    if host == "claude-code" and skill.frontmatter.text("user-invocable"):
        return skill.frontmatter.is_true("user-invocable")
    return host is not None and " " not in host_profiles()[host].invocation


def start_of(skill: Skill, host: Host) -> Start:
    """How a host starts the skill: Claude Code by its folder or `plugin:name`, others by `name`."""
    path = os.path.abspath(skill.source.path)
    if host != "claude-code" or not os.path.isfile(path):
        return Start(skill.name, [], _install_notes(path, skill.name, host))
    root = layout.plugin_root(os.path.dirname(path))
    if root and (inside := layout.relative_to(path, root).split("/"))[0] in _PLUGIN_FOLDERS:
        is_skill = layout.is_skill_file(path)
        names = [skill.name] if is_skill else [*inside[1:-1], layout.invocation_name(path)]
        plugin = str(layout.plugin_manifest(root).get("name", os.path.basename(root)))
        return Start(":".join([plugin, *names]), ["--plugin-dir", root], [])
    name = layout.invocation_name(path)
    return Start(name, [], _install_notes(path, name, host))


def _install_notes(path: str, name: str, host: Host) -> list[str]:
    """Notes on how to make the host find the skill. Empty if it already does from here."""
    profile, home = host_profiles()[host], os.path.expanduser("~")
    for folder in profile.skill_folders:
        for base in (home, *layout.ancestors(os.getcwd())):
            if layout.is_within(
                path, os.path.normpath(os.path.join(base, os.path.expanduser(folder)))
            ):
                return []
    for folder in profile.skill_folders:
        project, found, _ = path.replace(os.sep, "/").rpartition(f"/{folder}/")
        if found:
            return [f"Run it in `{project}`, where {profile.title} finds the skill."]
    place = f"{profile.skill_folders[0]}/{name}/"
    what = "its folder to" if layout.is_skill_file(path) else "it to `SKILL.md` in"
    return [f"{profile.title} will not find the skill here. Install it: copy {what} `{place}`."]
