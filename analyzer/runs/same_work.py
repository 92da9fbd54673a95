"""Whether a later call does what a failed one set out to do, and not just with the same program."""

import re
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from . import commands
from .causes import diagnose
from .commands import Part
from .events import ToolCall
from .tables import command_pattern

# The call looked in the wrong place, so that mending it changes the place.
_WRONG_PLACE = ("guessed-path", "missing-file", "missing-task", "git-no-repository")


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
            if tries and not any(_covers(again, later, part, failed) for again in tries):
                return True
    return False


def _other_subject(later: ToolCall, failed: ToolCall) -> bool:
    cause = diagnose(failed.output).id
    if failed.kind in ("skill", "ask") or (cause == "bad-tool-input" and not failed.subject):
        return False
    if not failed.subject:
        return commands.has_effect(failed) and not _same(later.arguments, failed.arguments)
    if cause in _WRONG_PLACE:
        # The same file, found in another folder.
        return re.split(r"[/\\]", later.subject)[-1] != re.split(r"[/\\]", failed.subject)[-1]
    return not _same(later.subject, failed.subject)


def _covers(again: Part, later: ToolCall, part: Part, failed: ToolCall) -> bool:
    """Whether a part of the later command does all that this part of the failed one was to do."""
    cause, activities = diagnose(failed.output), commands.activities_of(part)
    shows_nothing = _is_trial(again) and not (_is_trial(part) or _shows_a_pass(later, activities))
    if shows_nothing or _modes(again) != _modes(part):
        return False
    places = zip(_place(again, later), _place(part, failed), strict=True)
    if cause.id not in _WRONG_PLACE and any(a and b and not _same(a, b) for a, b in places):
        return False
    if "commit" in activities or commands.purpose(part) == "git add":
        return True  # Its words describe or pick the changes, and the work is the commit.
    if again.has_flag("--continue"):
        return True
    done, wanted = _targets(again, later), _targets(part, failed)
    if activities and cause.name:
        # What the error says does not exist may be there under a longer name.
        respelt = [word for word in done if PurePosixPath(cause.name).name in word]
        wanted = [respelt[0] if respelt and word == cause.name else word for word in wanted]
    # For these, fewer targets mean all of them, and a folder holds its files.
    within = all(any(_holds(a, b) or _holds(b, a) for b in wanted) for a in done)
    if within and activities & {"test", "lint", "build", "push"}:
        return True
    return all(any(_same(a, b) for a in done) for b in wanted)


def _is_trial(part: Part) -> bool:
    """Whether its success shows nothing: it is a dry run, or `||` hides its failure."""
    hidden = part.place.fallback and "exit" not in part.place.fallback
    return bool(hidden or command_pattern("trial").match(commands.plain(part)))


def _shows_a_pass(call: ToolCall, activities: set[str]) -> bool:
    """Whether the output says that the work passed, whatever became of the exit status."""
    is_shown = not activities.isdisjoint(commands.shown_by_output(call))
    return is_shown and diagnose(call.output).id != "test-failed"


def _modes(part: Part) -> set[str]:
    text = " ".join([commands.plain(part), *(f"{k}={v}" for k, v in part.assignments.items())])
    return {match[0] for match in command_pattern("modes").finditer(text)}


def _place(part: Part, call: ToolCall) -> tuple[str, str]:
    """The folder that the command changes to, and the script that it starts by its path."""
    script = part.words[0] if re.search(r"\.[a-z]+$", part.program) else ""
    return _path(commands.folder_at(call.subject, part.start)), _path(script)


def _targets(part: Part, call: ToolCall) -> list[str]:
    """The files, addresses, names and texts that a command is given."""
    words = [w.partition("=")[2] if w.startswith("-") else w for w in part.words[1:]]
    for operator, target in part.place.redirects:
        if operator.startswith("<"):
            here_document = call.subject[part.word_ends[-1] :].partition("\n")[2]
            words.append(target if operator == "<" else " ".join(here_document.split()))
    # What `python -m pytest` and `pytest` share is no target.
    return [_path(w) for w in words if w not in ("", "run", *commands.purpose(part).split())]


def _path(word: str) -> str:
    return word.removesuffix("...").removeprefix("./").rstrip("/")


def _holds(folder: str, path: str) -> bool:
    return folder in ("", ".", path) or path.startswith((f"{folder}/", f"{folder}::"))


def _same(one: str, other: str) -> bool:
    """Whether two words are one path, whole or relative, or two drafts of one text."""
    if " " in one and " " in other:
        first, second = (re.findall(r"\w+", text)[:300] for text in (one, other))
        return SequenceMatcher(None, first, second).ratio() >= 0.7
    return f"/{one}".endswith(f"/{other}") or f"/{other}".endswith(f"/{one}")
