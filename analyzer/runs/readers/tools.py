"""What a tool call does, whatever the host calls the tool."""

import json
import re
import shlex

from ..events import Change, ChangeKind, ToolCall, ToolKind
from .record import Record

_NAMES: dict[ToolKind, str] = {
    "shell": "bash shell shellcommand execcommand runshellcommand localshell containerexec "
    "commandexecution executebash bashcommand runterminalcmd runcommand executecommand terminal "
    "powershell runshell sh",
    "edit": "edit multiedit write notebookedit update applypatch filechange writefile editfile "
    "replace create createfile insert strreplace strreplaceeditor strreplacebasededittool "
    "searchreplace deletefile filewrite",
    "read": "read grep glob ls list search readfile readmanyfiles listdirectory listdir "
    "searchfilecontent grepsearch open view viewimage findfile searchdir searchfile fileread",
    "ask": "askuserquestion requestuserinput askuser askfollowupquestion question elicitation",
    "plan": "exitplanmode enterplanmode",
    "skill": "skill activateskill skillactivate",
    "subagent": "task agent spawnagent collabtoolcall subagent",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_PATH_KEYS = ("file_path", "path", "absolute_path", "notebook_path", "filename", "filePath")
_PATCH_HEADER = re.compile(r"^\*\*\* (Add|Update|Delete|Move) (?:File|to): (.+)$", re.M)
_SHELL_WRAPPER = re.compile(r"(?:\S{0,80}/)?(?:ba|z|da)?sh -l?c ")
# They label a call, and change nothing that it does.
_LABELS = ("description", "justification", "explanation")
_CHANGES: dict[str, ChangeKind] = {"add": "added", "delete": "removed"}


def call_of(tool: str, arguments: Record) -> ToolCall:
    kind = _KINDS.get(re.sub(r"[^a-z]", "", tool.lower()), "other")
    if kind == "edit" and arguments.get("command") == "view":
        kind = "read"
    if kind == "shell" and _command(arguments).startswith("apply_patch"):
        kind = "edit"
    changes = _changes(tool, arguments) if kind == "edit" else ()
    kept = {key: value for key, value in arguments.items() if key not in _LABELS}
    return ToolCall(
        tool=tool,
        kind=kind,
        subject=changes[0].path if changes else _subject(kind, arguments),
        arguments=" ".join(str(value)[:200] for value in kept.values())[:1000],
        arguments_hash=hash(json.dumps(kept, sort_keys=True)),
        changes=changes,
    )


def _subject(kind: ToolKind, arguments: Record) -> str:
    if kind == "shell":
        return _command(arguments)
    if kind == "skill":
        return arguments.string("skill", "name", "command", "input").lstrip("/")
    if kind == "ask":
        questions = arguments.blocks("questions") or [arguments]
        return " ".join(item.string("question", "prompt", "input", "text") for item in questions)
    return arguments.string(*_PATH_KEYS, "pattern", "url", "query", "description", "input")


def _changes(tool: str, arguments: Record) -> tuple[Change, ...]:
    """The files that an editing tool sets out to change."""
    if listed := [change for change in arguments.blocks("changes") if "path" in change]:
        return tuple(
            Change(_CHANGES.get(c.string("kind"), "edited"), c.string("path")) for c in listed
        )
    if path := arguments.string(*_PATH_KEYS):
        action = f"{tool} {arguments.string('command')}".lower()
        if "delete" in action:
            return (Change("removed", path),)
        if "create" in action:
            return (Change("added", path),)
        return (Change("written" if "write" in action else "edited", path),)
    return patch_changes(arguments.string("input", "patch") or _command(arguments))


def patch_changes(patch: str) -> tuple[Change, ...]:
    changes: list[Change] = []
    for action, path in _PATCH_HEADER.findall(patch):
        if action == "Move" and changes:
            changes[-1] = Change("moved", changes[-1].path, path.strip())
        else:
            changes.append(Change(_CHANGES.get(action.lower(), "edited"), path.strip()))
    return tuple(changes)


def _command(arguments: Record) -> str:
    """The command as the agent wrote it, without the host's `bash -lc` around it."""
    words = arguments.get("command") or arguments.get("cmd")
    if isinstance(words, list):
        argv = list(map(str, words))
        if len(argv) == 3 and argv[1].lower() in ("-c", "-lc", "-command"):
            return argv[2]
        return "\n".join(argv) if argv[:1] == ["apply_patch"] else shlex.join(argv)
    command = arguments.string("command", "cmd", "keystrokes", "input").strip()
    # shlex takes quadratic time on one very long word.
    if _SHELL_WRAPPER.match(command) and len(command) < 50_000:
        try:
            argv = shlex.split(command)
        except ValueError:
            return command
        if len(argv) == 3:
            return argv[2]
    return command
