"""The permissions sweep: allow rules for read-only commands that were denied or prompted for."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence

from pathspec import GitIgnoreSpec
from pydantic import BaseModel, ValidationError

from ..errors import InputError
from ..load.decode import read_source
from ..load.validation import first_fault
from ..read.permissions import PermissionRule, is_read_only, matched_text, parse_rules
from ..redact import quote, redact
from . import commands
from .events import Run, ToolCall
from .result import PermissionItem, PermissionSweep
from .tables import table


class _Settings(BaseModel):
    """What the sweep reads of a Claude Code settings file."""

    class Rules(BaseModel):
        allow: list[str] = []
        ask: list[str] = []
        deny: list[str] = []

    permissions: Rules = Rules()


_Permissions = dict[str, list[PermissionRule]]
"""The rules under `allow`, `ask` and `deny`."""


class PermissionCollector:
    """Gathers, one run at a time, the shell commands that were denied or prompted for."""

    def __init__(self, settings_files: Sequence[str]) -> None:
        self._permissions: _Permissions = defaultdict(list)
        self._has_settings = bool(settings_files)
        self._items: dict[str, PermissionItem] = {}
        for path in settings_files:
            try:
                settings = _Settings.model_validate_json(read_source(path).text)
            except ValidationError as error:
                fault = first_fault(error, _Settings)
                raise InputError(path, f"is not a settings file: {fault}") from None
            for name, rules in settings.permissions:
                self._permissions[name] += parse_rules(rules)

    def add(self, run: Run) -> None:
        for call in run.calls:
            stopped = call.outcome == "denied" or call.prompted
            if call.kind == "shell" and stopped and call.subject not in self._items:
                self._items[call.subject] = _item(call, run, self._permissions)

    def result(self) -> PermissionSweep:
        items = self._items.values()
        proposed = [item for item in items if item.rules]
        notes = ["Approvals are mostly not recorded, so prompts that were accepted may be missing."]
        if proposed and not self._has_settings:
            notes.append("No --settings were given, so no ask or deny rule was checked.")
        skipped = [item for item in items if not item.rules]
        return PermissionSweep(proposed=proposed, skipped=skipped, notes=notes)


def _item(call: ToolCall, run: Run, permissions: _Permissions) -> PermissionItem:
    rules, reason = [], _why_skipped(call, run, permissions)
    if not reason:
        filters = [p for p in commands.parsed(call.subject).calls if p.place.piped_in]
        parts = commands.main_parts(call.subject) + [p for p in filters if not is_read_only(p)]
        allowed = permissions["allow"]
        needed = [p for p in parts if not any(rule.matches(matched_text(p)) for rule in allowed)]
        rules = list(dict.fromkeys(f"Bash({_as_written(call, part)})" for part in needed))
        reason = _caveat(call, run) if rules else "an allow rule already covers it"
    position = call.result_position if call.outcome == "denied" else call.position
    return PermissionItem(
        command=quote(call.subject), path=run.path, position=position, rules=rules, reason=reason
    )


def _as_written(call: ToolCall, part: commands.Part) -> str:
    """The exact command, without its redirections: no rule is narrower."""
    return call.subject[part.start : part.word_ends[-1]]


def _why_skipped(call: ToolCall, run: Run, permissions: _Permissions) -> str:
    code = commands.parsed(call.subject)
    if not (code.parsed and code.calls) or "\n...\n" in call.subject:
        return "it could not be parsed, so it is not known to be read-only"
    for part in code.calls:
        for name in ("deny", "ask"):
            if rule := next((r for r in permissions[name] if _covers(r, part, run.cwd)), None):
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
