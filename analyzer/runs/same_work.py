"""Whether a later call does what a failed one set out to do, and not just with the same program."""

import re
from difflib import SequenceMatcher

from . import commands
from .causes import diagnose
from .commands import Part
from .events import ToolCall

_TRIAL_FLAGS = ("--dry-run", "--check", "--collect-only")


def differs(later: ToolCall, failed: ToolCall, work: str = "") -> bool:
    """Whether `later` uses the tool or program of `failed` on something else.

    `work` narrows a chain of commands to one purpose, or to one activity after a `+`.
    """
    if failed.kind != "shell" or later.kind != "shell":
        return _other_subject(later, failed)
    for part in commands.main_parts(failed.subject):
        purpose = commands.purpose(part)
        if work in ("", purpose, *(f"+{name}" for name in commands.activities_of(part))):
            tries = [
                p for p in commands.main_parts(later.subject) if commands.purpose(p) == purpose
            ]
            if tries and not any(_covers(again, part) for again in tries):
                return True
    return False


def _other_subject(later: ToolCall, failed: ToolCall) -> bool:
    if failed.kind in ("skill", "subagent", "ask") or not failed.subject:
        return False
    if diagnose(failed.output).cause.id in ("guessed-path", "missing-file"):
        # The same file, found in another folder.
        return re.split(r"[/\\]", later.subject)[-1] != re.split(r"[/\\]", failed.subject)[-1]
    return not _same(later.subject, failed.subject)


def _covers(later: Part, failed: Part) -> bool:
    if any(later.has_flag(flag) and not failed.has_flag(flag) for flag in _TRIAL_FLAGS):
        return False
    activities = commands.activities_of(failed)
    if "commit" in activities or commands.purpose(failed) == "git add":
        return True  # Its words describe or pick the changes, and the work is the commit.
    done, wanted = _targets(later), _targets(failed)
    # For these, fewer targets mean all of them, and a folder holds its files.
    within = all(any(_holds(a, b) or _holds(b, a) for b in wanted) for a in done)
    if within and activities & {"test", "lint", "build", "push"}:
        return True
    return all(any(_same(a, b) for a in done) for b in wanted)


def _targets(part: Part) -> list[str]:
    """The files, addresses, names and texts that a command is given."""
    words = (w.partition("=")[2] if w.startswith("-") else w for w in part.words[1:])
    # What `python -m pytest` and `pytest` share is no target.
    words = (word for word in words if word not in ("run", *commands.purpose(part).split()))
    return [word.removesuffix("...").removeprefix("./").rstrip("/") for word in words if word]


def _holds(folder: str, path: str) -> bool:
    return folder in ("", ".", path) or path.startswith((f"{folder}/", f"{folder}::"))


def _same(one: str, other: str) -> bool:
    """Whether two words are one path, whole or relative, or two drafts of one text."""
    if " " in one and " " in other:
        first, second = (re.findall(r"\w+", text)[:300] for text in (one, other))
        return SequenceMatcher(None, first, second).ratio() >= 0.7
    return f"/{one}".endswith(f"/{other}") or f"/{other}".endswith(f"/{one}")
