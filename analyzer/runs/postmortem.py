"""The failure log: a Markdown file that entries are only ever appended to."""

import hashlib
import os
import re
import stat
import sys
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from ..render import escape
from . import commands
from .causes import diagnose
from .readers.values import clip, plain
from .redact import quote, redact
from .result import Failure

_TITLE = "# Postmortems\n"
# Quoted text is always indented, so nothing in it can pass for a heading.
_HEADING = re.compile(rb"## (\d{4}-\d\d-\d\dT[\d:]{8}Z) .*<!-- postmortem v1 (\w+) -->\s*")
_LONGEST = 8_000


@dataclass(frozen=True)
class Entry:
    """Its text is redacted. A cause or rule of None is open."""

    title: str
    context: str
    command: str
    error: str
    cause: str | None
    rule: str | None
    fingerprint: str
    """Equal for entries about the same failure."""


@dataclass(frozen=True)
class Earlier:
    time: str
    line: int


def new_entry(
    command: str, error: str, context: str = "", cause: str | None = None, rule: str | None = None
) -> Entry:
    command, error = (redact(clip(plain(text), _LONGEST)).strip() for text in (command, error))
    found = diagnose(error)
    known = found.cause.known
    signature = found.signature([commands.purpose(part) for part in commands.main_parts(command)])
    return Entry(
        title=quote(found.line or command, 100),
        context=quote(context, _LONGEST),
        command=command,
        error=error,
        cause=quote(cause or "", _LONGEST) or (found.cause.cause if known else None),
        rule=quote(rule or "", _LONGEST) or (found.cause.rule if known else None),
        fingerprint=hashlib.sha256(signature.encode(errors="replace")).hexdigest()[:12],
    )


def entry_of(failure: Failure, context: str = "") -> Entry:
    places = [f"{e.path}:{e.position}" for e in failure.evidence if e.role == "occurrence"]
    parts = [context, f"{failure.kind.replace('-', ' ').capitalize()} at {', '.join(places[:20])}."]
    if failure.skill and failure.skill.line:
        counted = "" if failure.skill.has_frontmatter else " after the frontmatter"
        parts.append(f"Skill `{failure.skill.name}`, line {failure.skill.line}{counted}.")
    parts += [] if failure.certain else ["Uncertain."]
    parts += [f"Request: {failure.context}"] if failure.context else []
    entry = new_entry(failure.evidence[0].command, failure.symptom, " ".join(parts))
    cause = failure.cause if failure.prevention else None
    return replace(entry, cause=cause, rule=failure.prevention)


def render_entry(entry: Entry, earlier: Sequence[Earlier] = ()) -> str:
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
    return "\n".join(lines) + "\n"


def describe_earlier(earlier: Sequence[Earlier]) -> str:
    latest = ", ".join(f"{entry.time} (line {entry.line})" for entry in earlier[-3:])
    return latest + (f" and {len(earlier) - 3:,} earlier" if len(earlier) > 3 else "")


def _block(text: str) -> str:
    if not text:
        return " none"
    return "\n" + textwrap.indent(escape.markdown_block(text.splitlines()), "  ")


def append(path: str, entries: Sequence[Entry]) -> list[list[Earlier]]:
    """Adds all the entries or, raising OSError, none. Returns the earlier ones like each."""
    os.makedirs(os.path.dirname(path) or os.curdir, exist_ok=True)
    extra = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
    descriptor = os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT | extra, 0o666)
    try:
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            raise OSError("not a regular file")
        _lock(descriptor)
        with open(descriptor, "rb", closefd=False) as log:
            known = _index(log)
        earlier = [known.get(entry.fingerprint, []) for entry in entries]
        text = "".join(f"\n{render_entry(*pair)}" for pair in zip(entries, earlier, strict=True))
        _write_whole(descriptor, text)
        return earlier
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


def _index(lines: Iterable[bytes]) -> dict[str, list[Earlier]]:
    known: dict[str, list[Earlier]] = {}
    for number, line in enumerate(lines, 1):
        if heading := _HEADING.fullmatch(line):
            known.setdefault(heading[2].decode(), []).append(Earlier(heading[1].decode(), number))
    return known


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
