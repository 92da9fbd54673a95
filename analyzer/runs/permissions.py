"""The permissions sweep: allow rules for read-only commands that were denied or prompted for."""

import json
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pathspec import GitIgnoreSpec

from ..errors import InputError
from ..load.decode import read_source
from ..read.permissions import PermissionRule, is_read_only, matched_text, parse_rules
from ..redact import quote, redact
from . import commands
from .events import Run, ToolCall
from .result import PermissionItem, PermissionSweep
from .tables import table


@dataclass
class Permissions:
    """The rules of Claude Code's settings files."""

    allow: list[PermissionRule] = field(default_factory=list)
    ask: list[PermissionRule] = field(default_factory=list)
    deny: list[PermissionRule] = field(default_factory=list)


def load_permissions(paths: Sequence[str]) -> Permissions:
    found = Permissions()
    for path in paths:
        try:
            settings = json.loads(read_source(path).text)
        except (ValueError, RecursionError) as error:
            raise InputError(path, f"is not valid JSON: {error}") from error
        section = settings.get("permissions", {}) if isinstance(settings, dict) else None
        if not isinstance(section, dict):
            raise InputError(path, "is not a settings file: `permissions` must be an object")
        for name, rules in vars(found).items():
            listed = section.get(name, [])
            if not (isinstance(listed, list) and all(isinstance(rule, str) for rule in listed)):
                raise InputError(path, f"`permissions.{name}` must be a list of rules")
            rules += parse_rules(listed)
    return found


class PermissionCollector:
    """Gathers, one run at a time, the shell commands that were denied or prompted for."""

    def __init__(self, permissions: Permissions | None) -> None:
        self._permissions = permissions
        self._items: dict[str, PermissionItem] = {}

    def add(self, run: Run) -> None:
        for call in run.calls:
            stopped = call.outcome == "denied" or call.prompted
            if call.kind == "shell" and stopped and call.subject not in self._items:
                self._items[call.subject] = _item(call, run, self._permissions or Permissions())

    def result(self) -> PermissionSweep:
        items = self._items.values()
        proposed = [item for item in items if item.rules]
        notes = ["Approvals are mostly not recorded, so prompts that were accepted may be missing."]
        if proposed and self._permissions is None:
            notes.append("No --settings were given, so no ask or deny rule was checked.")
        skipped = [item for item in items if not item.rules]
        return PermissionSweep(proposed=proposed, skipped=skipped, notes=notes)


def _item(call: ToolCall, run: Run, permissions: Permissions) -> PermissionItem:
    rules, reason = [], _why_skipped(call, run, permissions)
    if not reason:
        needed = [
            part
            for part in commands.main_parts(call.subject) + _filters_needing_rules(call)
            if not any(rule.matches(matched_text(part)) for rule in permissions.allow)
        ]
        rules = list(dict.fromkeys(f"Bash({_as_written(call, part)})" for part in needed))
        reason = _caveat(call, run) if rules else "an allow rule already covers it"
    position = call.result_position if call.outcome == "denied" else call.position
    return PermissionItem(
        command=quote(call.subject), path=run.path, position=position, rules=rules, reason=reason
    )


def _filters_needing_rules(call: ToolCall) -> list[commands.Part]:
    parts = commands.parsed(call.subject).calls
    return [part for part in parts if part.place.piped_in and not is_read_only(part)]


def _as_written(call: ToolCall, part: commands.Part) -> str:
    """The exact command, without its redirections: no rule is narrower."""
    return call.subject[part.start : part.word_ends[-1]]


def _why_skipped(call: ToolCall, run: Run, permissions: Permissions) -> str:
    code = commands.parsed(call.subject)
    if not (code.parsed and code.calls) or "\n...\n" in call.subject:
        return "it could not be parsed, so it is not known to be read-only"
    for part in code.calls:
        for name, rules in (("deny", permissions.deny), ("ask", permissions.ask)):
            if rule := next((rule for rule in rules if _covers(rule, part, run.cwd)), None):
                return f"an allow rule would shadow the {name} rule `{quote(str(rule))}`"
    for part in code.calls:
        if any(redirect.writes_file for redirect in part.place.redirects):
            return "it writes to a file, so it is not read-only"
        if part.assignments or not commands.only_reads(part):
            return f"`{quote(_as_written(call, part), 60)}` is not known to be read-only"
        if any(re.search(table()["commands"]["private_paths"], word) for word in part.operands):
            return "it reads a file that may hold secrets"
    if redact(call.subject) != call.subject:
        return "the rule would have to hold a secret or an address"
    if code.expansions or any(part.place.captured is not None for part in code.calls):
        return "what it reads depends on a variable or on another command"
    if any("*" in _as_written(call, part) for part in commands.main_parts(call.subject)):
        return "in a rule, its `*` would match any arguments"
    return ""


def _covers(rule: PermissionRule, part: commands.Part, cwd: str) -> bool:
    if rule.tool != "Read":
        # `git -C src log` would get round a rule against `git log`.
        bare = re.sub(r"^git(?: -[Cc] \S+| --no-pager)+", "git", commands.plain(part))
        return any(map(rule.matches, (matched_text(part), commands.plain(part), bare)))
    # A shell command that prints a file would get round a rule against reading it.
    pattern = re.sub(r"^(?:\./|~/|/+)", "", rule.specifier or "**")
    paths = (
        posixpath.normpath(word.removeprefix(f"{cwd}/")).lstrip("~/") for word in part.operands
    )
    try:
        spec = GitIgnoreSpec.from_lines([pattern, pattern.removesuffix("/**")])
    except (ValueError, re.error):
        return True
    return any(spec.match_file(path) for path in paths)


def _caveat(call: ToolCall, run: Run) -> str:
    caveats = []
    if "allowed working director" in call.output:
        caveats.append("the path is outside the run's folders, so it also needs `--add-dir`")
    if call.denied_by == "person":
        caveats.append("a person refused it, perhaps on purpose")
    if run.format.startswith(("codex", "gemini")):
        caveats.append("this is Claude Code's syntax, to be restated for this host")
    return "; ".join(caveats)
