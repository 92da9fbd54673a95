"""What each host does with a skill, from `rules/hosts.toml`, and which host a skill is for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import cast

from ..load.skill import Skill
from ..model import Host
from ..tables import rule_table

_LOAD_TIME_COMMAND = r"!(?:(?<!\S!)`[^`\n]+`|(?<=```!)\s)"  # a first `!` is quick to find
_REQUEST = "Use the {name} skill."


@dataclass(frozen=True)
class HostProfile:
    """For the fields that may be None, None means that we do not know."""

    title: str
    headless: Sequence[str]
    """The command line of an unattended run. One word is `{prompt}`, and one may be `{name}`."""
    skill_folders: Sequence[str]
    """Where it finds skills, the usual place first."""
    ask_tools: Sequence[str] = ()
    ask_unattended: str = ""
    """What becomes of the ask tool with nobody there. It follows the tool's name in a sentence."""
    headless_note: str = ""
    invocation: str = _REQUEST
    allow_option: str = ""
    allow_rule: str = ""
    """The rule that pre-approves `{command}` with any arguments."""
    matches_subcommands_of: Sequence[str] | None = None
    """Where given, a rule for any other program matches its name alone."""
    exact_rule_only: Sequence[str] = ()
    """Programs that no rule with a wildcard approves."""
    forks: bool = False
    load_time_commands: bool | None = None
    substitutes_arguments: bool | None = None
    honours_allowed_tools: bool | None = None
    kills_background_work: bool | None = None
    default_timeout: int | None = None
    """For one shell call, in seconds. It is the limit for a load-time command too."""
    longest_timeout: int | None = None
    variables: Sequence[str] = ()
    """Replaced in the skill's text before the model reads it."""
    own_fields: Sequence[str] = ()
    """Frontmatter keys that give the host away, as `own_syntax` does in the body."""
    own_syntax: Sequence[str] = ()
    tolerated_at_load: Sequence[str] = ()
    transparent_wrappers: Sequence[str] = ()
    read_only: Sequence[str] = ()
    protected_paths: Sequence[str] = ()
    unprotected_paths: Sequence[str] = ()
    protection: str = ""
    """What happens to a write to a protected path. It follows "the write" in a sentence."""

    def headless_command(self, name: str, arguments: str, typed: bool) -> list[str]:
        """The words of an unattended run. Unless `typed`, it asks the model for the skill."""
        start = (self.invocation if typed else _REQUEST).replace("{name}", name)
        filled = {"{prompt}": f"{start} {arguments}".strip(), "{name}": name}
        return [filled.get(word, word) for word in self.headless]

    def protected_part(self, path: str) -> str | None:
        """The protected folder or file that a path lies in, if any."""
        if any(f"/{free}/" in f"/{path}/" for free in self.unprotected_paths):
            return None
        return next((part for part in self.protected_paths if f"/{part}/" in f"/{path}/"), None)


NO_HOST = HostProfile("", (), ())
"""For a skill whose host is not known, so that nothing is known of what it does."""


@cache
def host_profiles() -> Mapping[Host, HostProfile]:
    return {cast(Host, name): HostProfile(**row) for name, row in rule_table("hosts").items()}


def infer_host(skill: Skill) -> Host | None:
    """The one host whose own syntax the skill uses. None if there is none, or more than one."""
    found = [host for host, profile in host_profiles().items() if _uses_syntax(skill, profile)]
    if len(found) != 1:
        return None
    # A skill that says it is for another host has borrowed the syntax, perhaps by mistake.
    declared = skill.frontmatter.text("compatibility").lower()
    named = [host for host in host_profiles() if host.partition("-")[0] in declared]
    if named and found[0] not in named:
        return named[0] if len(named) == 1 else None
    return found[0]


def _uses_syntax(skill: Skill, profile: HostProfile) -> bool:
    text, frontmatter = skill.source.plain, skill.frontmatter
    return (
        any(field in frontmatter.fields for field in profile.own_fields)
        or any(syntax in text for syntax in profile.own_syntax)
        or bool(profile.honours_allowed_tools and "Bash(" in frontmatter.text("allowed-tools"))
        or bool(profile.load_time_commands and re.search(_LOAD_TIME_COMMAND, text))
    )
