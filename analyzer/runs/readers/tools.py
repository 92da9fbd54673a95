"""What a tool call does, whatever the host calls the tool."""

import json
import re
import shlex

from ..events import Change, ToolKind
from .values import Record, first_string, mappings, string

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
_PATCH_HEADER = re.compile(r"^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$", re.M)
_SHELL_WRAPPER = re.compile(r"(?:\S{0,80}/)?(?:ba|z|da)?sh -l?c ")
# They label a call, and change nothing that it does.
_LABELS = ("description", "justification", "explanation")


def kind_of(tool: str, arguments: Record) -> ToolKind:
    kind = _KINDS.get(re.sub(r"[^a-z]", "", tool.lower()), "other")
    if kind == "edit" and arguments.get("command") == "view":
        return "read"
    if kind == "shell" and _command(arguments).startswith("apply_patch"):
        return "edit"
    return kind


def subject_of(kind: ToolKind, arguments: Record) -> str:
    if kind == "shell":
        return _command(arguments)
    if kind == "skill":
        return first_string(arguments, "skill", "name", "command", "input").lstrip("/")
    if kind == "ask":
        questions = mappings(arguments.get("questions")) or [arguments]
        return " ".join(first_string(item, "question", "prompt", "input") for item in questions)
    if kind == "edit" and (changes := changes_of("", arguments)):
        return changes[0].path
    return first_string(arguments, *_PATH_KEYS, "pattern", "url", "query", "description", "input")


def arguments_hash(arguments: Record) -> int:
    kept = {key: value for key, value in arguments.items() if key not in _LABELS}
    try:
        return hash(json.dumps(kept, sort_keys=True))
    except RecursionError:
        return 0


def changes_of(tool: str, arguments: Record) -> tuple[Change, ...]:
    """The files that an editing tool sets out to change."""
    if listed := mappings(arguments.get("changes")):
        return tuple(_listed_change(change) for change in listed)
    if path := first_string(arguments, *_PATH_KEYS):
        action = f"{tool} {string(arguments.get('command'))}".lower()
        if "delete" in action:
            return (Change("removed", path),)
        if "create" in action:
            return (Change("added", path),)
        return (Change("written" if "write" in action else "edited", path),)
    return _patch_changes(first_string(arguments, "input", "patch") or _command(arguments))


def _listed_change(change: Record) -> Change:
    path, kind = string(change.get("path")), change.get("kind")
    return Change("added" if kind == "add" else "removed" if kind == "delete" else "edited", path)


def _patch_changes(patch: str) -> tuple[Change, ...]:
    changes: list[Change] = []
    for action, name in _PATCH_HEADER.findall(patch):
        path = name.strip()
        if action == "Move to" and changes:
            changes[-1] = Change("moved", changes[-1].path, path)
        elif action == "Add File":
            changes.append(Change("added", path))
        else:
            changes.append(Change("removed" if action == "Delete File" else "edited", path))
    return tuple(changes)


def _command(arguments: Record) -> str:
    """The command as the agent wrote it, without the host's `bash -lc` around it."""
    words = arguments.get("command") or arguments.get("cmd")
    if isinstance(words, list):
        argv = [string(word) for word in words]
        if len(argv) == 3 and argv[1].lower() in ("-c", "-lc", "-command"):
            return argv[2]
        return "\n".join(argv) if argv[:1] == ["apply_patch"] else shlex.join(argv)
    command = first_string(arguments, "command", "cmd", "keystrokes", "input").strip()
    # shlex takes quadratic time on one very long word.
    if _SHELL_WRAPPER.match(command) and len(command) < 50_000:
        try:
            argv = shlex.split(command)
        except ValueError:
            return command
        if len(argv) == 3:
            return argv[2]
    return command
