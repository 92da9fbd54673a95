"""The failure log: a Markdown file that entries are only ever appended to."""

import hashlib
import os
import re
import stat
import sys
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
    """Its text is redacted. A cause or rule of None is open."""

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


@dataclass(frozen=True)
class Earlier:
    time: str
    line: int


def new_entry(
    command: str, error: str, context: str = "", cause: str | None = None, rule: str | None = None
) -> LogEntry:
    command, error = (
        redact(clip(without_colors(text), _LONGEST)).strip() for text in (command, error)
    )
    found = diagnose(error)
    known = found.cause.known
    signature = found.signature([commands.purpose(part) for part in commands.main_parts(command)])
    return LogEntry(
        title=quote(found.line or command, 100),
        context=quote(context, _LONGEST),
        command=command,
        error=error,
        cause=quote(cause or "", _LONGEST) or (found.cause.cause if known else None),
        rule=quote(rule or "", _LONGEST) or (found.cause.rule if known else None),
        fingerprint=_digest(signature),
    )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def entry_of(failure: Failure, runs: Sequence[RunSummary], context: str = "") -> LogEntry:
    ids = {run.path: run.id for run in runs}
    places = {
        _digest(
            f"{ids[e.path]} {e.position} {failure.kind} {e.command} {e.quote}"
        ): f"{e.path}:{e.position}"
        for e in failure.evidence
        if e.role == "occurrence"
    }
    parts = [context, f"{failure.kind.replace('-', ' ').capitalize()}."]
    if failure.skill and failure.skill.line:
        counted = "" if failure.skill.has_frontmatter else " after the frontmatter"
        parts.append(f"Skill `{failure.skill.name}`, line {failure.skill.line}{counted}.")
    parts += [] if failure.certain else ["Uncertain."]
    parts += [f"Request: {failure.context}"] if failure.context else []
    entry = new_entry(failure.evidence[0].command, failure.symptom, " ".join(parts))
    cause = failure.cause if failure.prevention else None
    return replace(entry, cause=cause, rule=failure.prevention, places=places)


def render_entry(entry: LogEntry, earlier: Sequence[Earlier] = ()) -> str:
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
    if earlier:
        lines.append(f"- **Seen before:** {describe_earlier(earlier)}")
    if entry.places:
        places = redact(listing(list(entry.places.values()), 20))
        lines += [
            f"- **Where:** {escape.markdown(places)}",
            "",
            f"<!-- incidents {' '.join(entry.places)} -->",
        ]
    return "\n".join(lines) + "\n"


def describe_earlier(earlier: Sequence[Earlier]) -> str:
    latest = ", ".join(f"{entry.time} (line {entry.line})" for entry in earlier[-3:])
    return latest + (f" and {len(earlier) - 3:,} earlier" if len(earlier) > 3 else "")


def _block(text: str) -> str:
    if not text:
        return " none"
    return "\n" + textwrap.indent(escape.markdown_block(text.splitlines()), "  ")


def append(path: str, entries: Sequence[LogEntry]) -> list[tuple[LogEntry, list[Earlier]]]:
    """Adds all that is not yet in the log or, raising OSError, nothing.

    Returns each entry that was added, with the earlier ones like it.
    """
    os.makedirs(os.path.dirname(path) or os.curdir, exist_ok=True)
    extra = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
    descriptor = os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT | extra, 0o666)
    try:
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            raise OSError("not a regular file")
        _lock(descriptor)
        with open(descriptor, "rb", closefd=False) as log:
            known, logged = _index(log)
        added = []
        for entry in entries:
            places = {key: place for key, place in entry.places.items() if key not in logged}
            if places or not entry.places:
                added.append((replace(entry, places=places), known.get(entry.fingerprint, [])))
        _write_whole(descriptor, "".join(f"\n{render_entry(*pair)}" for pair in added))
        return added
    finally:
        os.close(descriptor)


def _lock(descriptor: int) -> None:
    """Waits for the other writers. Closing the file, or dying, releases the lock."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX)


def _index(lines: Iterable[bytes]) -> tuple[dict[str, list[Earlier]], set[str]]:
    """The log's entries by their fingerprint, and the keys of the incidents that they cover."""
    known: dict[str, list[Earlier]] = {}
    logged: set[str] = set()
    for number, line in enumerate(lines, 1):
        if heading := _HEADING.fullmatch(line):
            known.setdefault(heading[2].decode(), []).append(Earlier(heading[1].decode(), number))
        elif incidents := _LOGGED.fullmatch(line):
            logged.update(incidents[1].decode().split())
    return known, logged


def _write_whole(descriptor: int, text: str) -> None:
    size = os.fstat(descriptor).st_size
    data = ((_TITLE if size == 0 else "") + text).encode(errors="backslashreplace")
    try:
        while data:
            data = data[os.write(descriptor, data) :]
        # Some file systems report a full disk only now.
        os.fsync(descriptor)
    except BaseException:
        with suppress(OSError):
            os.ftruncate(descriptor, size)
        raise
