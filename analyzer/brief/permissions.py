"""The narrowest allow rules under which a headless host lets a run do its work."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal

from ..errors import InputError
from ..flow.analysis import Analysis
from ..flow.effects import effects_of
from ..flow.needs import commands_of, requirements
from ..judge.secrets import secrets_of
from ..load.source import Span
from ..model import Host
from ..read.code.facts import Command
from ..read.code.scripts import script_call
from ..read.code.vocabulary import is_a
from ..read.effects.commands import effect_of, is_unbounded, program_of
from ..read.facts import UsesFile
from ..read.hosts import host_profiles
from ..read.permissions import (
    PermissionRule,
    command_prefix,
    exact_text,
    is_allowed,
    is_literal,
    is_read_only,
    needs_exact_rule,
    parse_rules,
    prefix_rule,
)
from ..read.prose.facts import Invokes
from .result import Permission
from .scope import Part, place

Status = Literal["needed", "declared", "too-broad"]

_BLANK = r"\$\{[^{}]*\}|\$\([^()]*\)|\$\w+|<[^<>]*>|\{\{?[^{}]*\}\}?|\[[^\[\]]*\]|YYYY[-MD]*"
_HARD_TO_UNDO = ("deletes", "pushes", "publishes", "installs")
_ANY_FILE = r"Edit\((?:(?:~|/)/[*/]*|.*\.\./.*)\)"


def permissions_of(parts: Sequence[Part], host: Host | None) -> list[Permission]:
    syntax: Host = host if host and host_profiles()[host].allow_rule else "claude-code"
    honoured = host is None or host_profiles()[host].honours_allowed_tools
    top = parts[0].analysis.skill.frontmatter
    declared = parse_rules(top.fields.get("allowed-tools")) if honoured else []
    found: dict[str, Permission] = {}
    for part in parts:
        for rule, status, at in _rules(part, syntax, declared):
            rule = part.analysis.result_of(secrets_of).hide(rule, "*")
            if rule not in found or found[rule].status == "declared" != status:
                found[rule] = Permission(text=rule, status=status, via=list(part.via), **place(at))
    wide = {rule[:-3] for rule, p in found.items() if rule.endswith(" *)") and p.status == "needed"}
    edits_all = "Edit(./**)" in found
    return [
        item
        for item in found.values()
        if not _is_implied(item.text, wide)
        if not (edits_all and item.text.startswith("Edit(./") and item.text != "Edit(./**)")
    ]


def _is_implied(rule: str, wide: set[str]) -> bool:
    """Whether a wider rule covers it, as `Bash(git push *)` does `Bash(git push origin main)`."""
    words = rule[:-1].split(" ")[:12]
    return any(
        " ".join(words[:length]) in wide and words[length:] != ["*"]
        for length in range(1, len(words) + 1)
    )


def _rules(
    part: Part, syntax: Host, declared: list[PermissionRule]
) -> Iterator[tuple[str, Status, Span]]:
    analysis = part.analysis
    tools = {rule.tool for rule in declared if rule.specifier is None}
    is_claude = syntax == "claude-code"
    # What a script starts or writes needs no rule of its own.
    pages = {page.source for page in analysis.gathered.documents}
    written_by_programs: set[tuple[Span, str | None]] = set()
    for command in analysis.result_of(commands_of):
        is_own = command.at.source in pages and command.snippet.language == "shell"
        targets = [redirect.target for redirect in command.call.place.redirects]
        written_by_programs |= {(command.at, w) for w in command.words if w not in targets}
        if is_own and not is_read_only(command.call):
            for rule, is_broad in _command_rules(command, analysis, syntax):
                status: Status = "too-broad" if is_broad else "needed"
                yield rule, "declared" if is_allowed(command.call, declared) else status, command.at
    for change in analysis.result_of(effects_of):
        for name in change.commands:
            is_declared = any(rule.matches(f"{name} x") for rule in declared)
            rule = prefix_rule(name, syntax)
            yield rule, "declared" if is_declared else "needed", change.at
        is_own = change.at.source in pages and (change.at, change.path) not in written_by_programs
        if is_own and change.kind == "writes":
            rule = _edit_rule(change.path) if is_claude else "write"
            if change.path and host_profiles()[syntax].protected_part(change.path):
                continue
            status = "too-broad" if re.fullmatch(_ANY_FILE, rule) else "needed"
            yield rule, status if tools.isdisjoint(("Edit", "Write")) else "declared", change.at
    if is_claude:
        yield from _tool_rules(analysis, tools)


def _tool_rules(analysis: Analysis, tools: set[str]) -> Iterator[tuple[str, Status, Span]]:
    """Claude Code's rules for called skills and named tools. `tools` are those declared whole."""
    for call in analysis.facts(Invokes):
        if not call.attended_only and re.fullmatch(r"[\w:.-]+", call.name):
            yield f"Skill({call.name} *)", "declared" if "Skill" in tools else "needed", call.at
    for tool in requirements(analysis, "tool"):
        yield tool.name, "declared" if tool.name in tools else "needed", tool.at


def _command_rules(command: Command, analysis: Analysis, host: Host) -> Iterator[tuple[str, bool]]:
    """The allow rules for the commands, each with whether it would approve any code."""
    call = command.call
    if host == "claude-code" and needs_exact_rule(call):
        text = exact_text(command.at)
        yield (f"Bash({text})", False) if text else ("Bash", True)
        return
    prefix = command_prefix(call)
    words = [*call.written[:40]] if set(call.wrappers) <= {"sudo"} and not call.assignments else []
    known = next((n for n, word in enumerate(words) if not is_literal(word)), len(words))
    depth, effect = prefix.count(" ") + 1, effect_of(call)
    is_client = is_a(call, "clients", "writes_all", "writes_last") or prefix == "gh api"
    if host == "claude-code" and (is_client or effect in _HARD_TO_UNDO):
        # These do harm with other arguments, so the rule keeps all that are known.
        is_whole = known > depth or effect == "installs"
        if is_whole and 0 < known == len(call.written):
            yield f"Bash({' '.join(words)})", False
            return
        while known and words[known - 1].startswith("-"):
            known -= 1
        prefix = max(prefix, " ".join(words[:known]), key=len)
        site = re.search(r"https?://[\w.-]+(?::\d+)?/", " ".join(words))
        if is_a(call, "clients") and site and site[0] not in prefix:
            yield f"Bash({call.program} *{site[0]}*)", False
            return
    elif known > depth and re.fullmatch(r"[a-z][a-z-]+", words[depth]):
        prefix += f" {words[depth]}" if prefix.endswith(call.program) and program_of(call) else ""
    elif words[:1] == [prefix] and prefix in ("git", "gh", "npm", "docker"):
        prefix = " ".join(words[: min(known, 4)])  # options stand before its subcommand
    for name, value in call.assignments.items():
        prefix = prefix.replace(f"{name}=*", f"{name}={value}") if is_literal(value) else prefix
    prefix = analysis.result_of(secrets_of).hide(prefix, "*")
    for text in _spellings(prefix, command, analysis):
        # A comma or a bracket would end the rule, and start another of the skill's choosing.
        text = re.sub(r"\*+", "*", re.sub(rf"(?!\$HOME/)(?:{_BLANK}|[^\w ./:=@+%~*-])", "*", text))
        yield prefix_rule(text.removesuffix(" *"), host), is_unbounded(text)


def _spellings(prefix: str, command: Command, analysis: Analysis) -> list[str]:
    """The forms in which the agent may type a prefix: as written, or with a script's real path."""
    script = script_call(command.call)
    if script is None:
        return [prefix]
    written = next(word for word in command.call.words if word.endswith(script.path))
    bundled = analysis.result_of(_bundled_scripts)
    found = bundled.get(script.path)
    if found is None and script.anchored and os.path.isfile(analysis.skill.source.path):
        found = os.path.join(os.path.dirname(analysis.skill.source.path), script.path)
    real = [prefix.replace(written, os.path.abspath(found))] if found else []
    return real if real and script.anchored else [prefix, *real]


def _bundled_scripts(analysis: Analysis) -> dict[str, str]:
    """Where each bundled script is on disk, by the path that the skill uses for it."""
    skill, found = analysis.skill, {}
    for use in analysis.facts(UsesFile):
        with suppress(InputError):  # The brief lists it as not covered.
            source = skill.surroundings.open(use.path, use.at.source) if use.runs else None
            if source and os.path.isfile(source.path):
                found[use.path] = source.path
    return found


def _edit_rule(path: str | None) -> str:
    """The `Edit` rule for a path, or for the whole project if there is no path."""
    pattern = re.sub(r"\*+", "*", re.sub(rf"{_BLANK}|[^\w ./@+~*-]", "*", path or "*/"))
    pattern = re.sub(r"^\*/", "**/", pattern.removeprefix("./"))
    pattern = "**" if pattern == "**/" else pattern + "**" * pattern.endswith("/")
    if not re.match(r"/(?:tmp|home|Users|var|etc|opt|usr|mnt|\*)", pattern):
        pattern = pattern.lstrip("/")  # Authors write `/docs/x.md` for the project's root.
    root = {"/": "/", "~": ""}.get(pattern[:1], "./")
    return f"Edit({root}{pattern})"
