"""Tells where a path is: in the project, on every machine, or on only one."""

import re
from typing import Literal, NamedTuple

How = Literal["reads", "runs", "writes", "probes"]
Kind = Literal["personal", "mounted", "application", "home"]

_OUTSIDE = r"~/|/[A-Za-z]|[A-Z]:\\"
_STAND_INS = (
    r"you|your\w*|me|user(?:name)?|name|example|foo|alice|bob|runner|node|app|ubuntu|Shared"
)
_PERSONAL = (
    rf"(?:/Users/|/home/|[A-Z]:\\+Users\\+|/mnt/c/Users/)(?!(?:{_STAND_INS}|linuxbrew)\b)\w"
    r"|~/(?!Library|Applications|bin/|go/|path/|your|my-)\w|/Volumes/\w|[D-Z]:\\+\w"
)
_MOUNTED = r"/(?:opt|mnt|srv|data|scratch|nfs|nas|workspaces|home/user)/(?!homebrew|user-data)."
_KINDS: dict[Kind, str] = {
    "personal": _PERSONAL,
    "mounted": _MOUNTED,
    "application": r"/Applications/",
    "home": r"~/(?!\.(?:cache|config|local)/?$)",
}
_SKILLS_FOLDER = r"~/\.[\w/-]+?/skills(?:/([\w.-]*)|$)"
_HOST_STATE = r"~/\.claude/(?:tasks|teams|plans)\b"
_SHARED_FOLDERS = {".config", ".local", ".cache", ".claude", "Library"}


class MachinePath(NamedTuple):
    kind: Kind
    skill: str | None
    """For a path under a host's folder of skills, the skill that it is in."""


def with_tilde(path: str) -> str:
    return re.sub(r"^(?:\$\{?HOME\}?|%USERPROFILE%|\$env:USERPROFILE)[/\\](?!AppData)", "~/", path)


def is_outside_project(path: str) -> bool:
    return bool(re.match(_OUTSIDE, path)) and not path.startswith(("/dev/", "/tmp", "/proc/"))


def machine_path(path: str) -> MachinePath | None:
    """What ties a path to one machine. None if any machine has it, or the host keeps it."""
    kind = next((kind for kind, pattern in _KINDS.items() if re.match(pattern, path)), None)
    installed = re.match(_SKILLS_FOLDER, path)
    is_the_hosts = not installed[1] if installed else re.match(_HOST_STATE, path)
    return MachinePath(kind, installed and installed[1]) if kind and not is_the_hosts else None


def folder_of(path: str) -> str:
    """The folder that has to exist for the path to: `~/.config/tool`, `/Users/ada`."""
    parts = re.split(r"[/\\]+", path)
    shared = parts[0] != "~" or not _SHARED_FOLDERS.isdisjoint(parts[1:2])
    return "/".join(parts[: 3 if shared else 2])
