"""The failure log: a Markdown file that entries are only ever appended to."""

import hashlib
import os
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from ..redact import quote, redact
from ..render import escape
from ..render.wording import listing
from . import commands
from .causes import diagnose
from .excerpts import clip, without_colors
from .result import Failure, RunSummary

_TITLE = "# Postmortems\n"
# Quoted text is always indented, so nothing in it can pass for a heading.
_HEADING = re.compile(rb"## (\d{4}-\d\d-\d\dT[\d:]{8}Z) .*<!-- postmortem v1 (\w+) -->\s*")
_LOGGED = re.compile(rb"<!-- incidents ([\w ]+) -->\s*")
_LONGEST = 8_000


@dataclass(frozen=True)
class LogEntry:
    """One entry of the log, redacted. A cause or rule of None is not yet known."""

    title: str
    context: str
    command: str
    error: str
    cause: str | None
    rule: str | None
    fingerprint: str
    """Equal for entries about the same failure."""
    places: Mapping[str, str] = field(default_factory=dict)
    """Where transcripts show it, by a key that a copy of the transcript shares."""
    seen_before: str = ""
    """When the log's earlier entries with this fingerprint were made, and on which lines."""


def new_entry(
    command: str, error: str, context: str = "", cause: str | None = None, rule: str | None = None
) -> LogEntry:
    command, error = (
        redact(clip(without_colors(text), _LONGEST)).strip() for text in (command, error)
    )
    found = diagnose(error)
    signature = found.signature([commands.purpose(part) for part in commands.main_parts(command)])
    return LogEntry(
        title=quote(found.line or command, 100),
        context=quote(context, _LONGEST),
        command=command,
        error=error,
        cause=quote(cause or "", _LONGEST) or (found.cause if found.known else None),
        rule=quote(rule or "", _LONGEST) or (found.rule if found.known else None),
        fingerprint=_digest(signature),
    )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def entry_of(failure: Failure, runs: Sequence[RunSummary], context: str = "") -> LogEntry:
    ids = {run.path: run.id for run in runs}
    places = {}
    for item in failure.evidence:
        if item.role == "occurrence":
            key = f"{ids[item.path]} {item.position} {failure.kind} {item.command} {item.quote}"
            places[_digest(key)] = f"{item.path}:{item.position}"
    parts = [context, f"{failure.kind.replace('-', ' ').capitalize()}."]
    if failure.skill and failure.skill.line:
        counted = "" if failure.skill.has_frontmatter else " after the frontmatter"
        parts.append(f"Skill `{failure.skill.name}`, line {failure.skill.line}{counted}.")
    parts += [] if failure.certain else ["Uncertain."]
    parts += [f"Request: {failure.context}"] if failure.context else []
    entry = new_entry(failure.evidence[0].command, failure.symptom, " ".join(parts))
    cause = failure.cause if failure.prevention else None
    return replace(entry, cause=cause, rule=failure.prevention, places=places)


def render_entry(entry: LogEntry) -> str:
    time = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    lines = [
        f"## {time} {escape.markdown(entry.title)} <!-- postmortem v1 {entry.fingerprint} -->",
        "",
        f"- **Context:** {escape.markdown(entry.context) or 'not given'}",
        f"- **Command:**{_block(entry.command)}",
        f"- **Error:**{_block(entry.error)}",
        f"- **Root cause:** {escape.markdown(entry.cause or 'open (not yet known)')}",
        f"- **Preventive rule:** {escape.markdown(entry.rule or 'open (not yet known)')}",
    ]
    if entry.seen_before:
        lines.append(f"- **Seen before:** {entry.seen_before}")
    if entry.places:
        places = redact(listing(list(entry.places.values()), 20))
        lines.append(f"- **Where:** {escape.markdown(places)}")
        lines += ["", f"<!-- incidents {' '.join(entry.places)} -->"]
    return "\n".join(lines) + "\n"


def _block(text: str) -> str:
    if not text:
        return " none"
    return "\n" + textwrap.indent(escape.markdown_block(text.splitlines()), "  ")


def append(path: str, entries: Sequence[LogEntry]) -> list[LogEntry]:
    """Adds all that is not yet in the log or, raising OSError, nothing. Returns what was added.

    The caller keeps other writers out.
    """
    if os.path.exists(path) and not os.path.isfile(path):
        raise OSError("not a regular file")
    with open(path, "a+b", buffering=0) as log:
        log.seek(0)
        before = log.readall()
        known, logged = _index(before.split(b"\n"))
        added = []
        for entry in entries:
            places = {key: place for key, place in entry.places.items() if key not in logged}
            if places or not entry.places:
                earlier = known.get(entry.fingerprint, [])
                added.append(replace(entry, places=places, seen_before=_latest(earlier)))
        text = ("" if before else _TITLE) + "".join(f"\n{render_entry(entry)}" for entry in added)
        data = text.encode(errors="backslashreplace")
        try:
            while data:
                data = data[os.write(log.fileno(), data) :]
            # Some file systems report a full disk only now.
            os.fsync(log)
        except BaseException:
            with suppress(OSError):
                log.truncate(len(before))
            raise
    return added


def _latest(earlier: Sequence[str]) -> str:
    more = f" and {len(earlier) - 3:,} earlier" if len(earlier) > 3 else ""
    return ", ".join(earlier[-3:]) + more


def _index(lines: Iterable[bytes]) -> tuple[dict[str, list[str]], set[str]]:
    """The time and line of the log's entries by fingerprint, and the incidents that they cover."""
    known: dict[str, list[str]] = {}
    logged: set[str] = set()
    for number, line in enumerate(lines, 1):
        if heading := _HEADING.fullmatch(line):
            known.setdefault(heading[2].decode(), []).append(
                f"{heading[1].decode()} (line {number})"
            )
        elif incidents := _LOGGED.fullmatch(line):
            logged.update(incidents[1].decode().split())
    return known, logged
