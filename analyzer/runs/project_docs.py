"""The project docs sweep: which documents the runs' changes to files may have left behind."""

import os
import posixpath
import re
from collections.abc import Iterator

from ..errors import InputError
from ..load.decode import read_source
from ..redact import quote
from . import commands
from .events import Change, ChangeKind, Run, ToolCall
from .result import DocsSweep, ProjectDoc
from .tables import table

_DOCUMENTS = ("TASKS.md", "CLAUDE.md", "ARCHITECTURE.md")
_FOLDERS = ("", "docs", ".claude")


def document_paths(project: str) -> list[str]:
    return [os.path.join(project, folder, name) for name in _DOCUMENTS for folder in _FOLDERS]


class ChangeCollector:
    """Gathers, one run at a time, what became of the project's files."""

    def __init__(self, project: str | None) -> None:
        if project is not None and not os.path.isdir(project):
            raise InputError(project, "is not a folder, so it cannot be the --project")
        self._project = project
        self._states: dict[str, Change] = {}
        """The net change of each file, by its last path."""

    def add(self, run: Run) -> None:
        if self._project is None:
            return
        roots = [root for root in (run.cwd, os.path.abspath(self._project)) if root]
        for call in run.calls:
            for change in _changes(call) if call.outcome == "ok" else ():
                path, to = (
                    _inside(name, roots, known=bool(run.cwd)) for name in (change.path, change.to)
                )
                if path and (to or not change.to):
                    self._apply(Change(change.kind, path, to))
                elif path or to:
                    self._apply(Change("removed" if path else "added", path or to))

    def _apply(self, change: Change) -> None:
        earlier = self._states.pop(change.path, None)
        is_new = earlier is not None and earlier.kind == "added"
        origin = earlier.path if earlier else change.path
        if change.kind == "moved":
            moved = Change("added", change.to) if is_new else Change("moved", origin, change.to)
            self._states[change.to] = moved
        elif change.kind == "removed":
            if not is_new:
                self._states[origin] = Change("removed", origin)
        elif earlier and earlier.kind == "removed":
            self._states[change.path] = Change("edited", change.path)
        else:
            self._states[change.path] = earlier or change

    def result(self) -> DocsSweep:
        if self._project is None:
            return DocsSweep(project=None)
        changes = [change for change in self._states.values() if not _is_generated(change)]
        listed: dict[str, list[str]] = {"added": [], "moved": [], "removed": [], "written": []}
        for change in changes:
            if change.kind in listed:
                listed[change.kind].append(
                    quote(" -> ".join(filter(None, (change.path, change.to))))
                )
        documents = [self._document(self._project, name, changes) for name in _DOCUMENTS]
        return DocsSweep(project=self._project, documents=documents, **listed)

    def _document(self, project: str, name: str, changes: list[Change]) -> ProjectDoc:
        places = (posixpath.join(folder, name) for folder in _FOLDERS)
        place = next((p for p in places if os.path.lexists(os.path.join(project, p))), None)
        if place is None:
            return ProjectDoc(name=name, status="absent")
        # Without a recorded working directory, paths stay absolute.
        if any(p == place or (p.startswith("/") and p.endswith(f"/{place}")) for p in self._states):
            return ProjectDoc(name=place, status="edited")
        text = read_source(os.path.join(project, place)).text
        others = [c for c in changes if posixpath.basename(c.path) not in _DOCUMENTS]
        reasons = [quote(reason) for change in others if (reason := _staleness(name, text, change))]
        return ProjectDoc(
            name=place, status="possibly-stale" if reasons else "no-change", reasons=reasons
        )


def _staleness(name: str, text: str, change: Change) -> str:
    if change.kind == "edited":
        return ""
    what = f"moved to {change.to}" if change.to else change.kind
    named = _mentions(text, posixpath.basename(change.path))
    if name == "TASKS.md":
        is_open = re.search(r"(?m)^\s{0,20}[-*] \[ \]", text)
        if is_open and change.kind != "written":
            return f"it has open tasks, and {change.path} was {what}"
    if change.kind in ("moved", "removed"):
        if named:
            return f"it names {change.path}, which was {what}"
        return f"{change.path} was {what}" if name == "ARCHITECTURE.md" else ""
    folder = posixpath.basename(posixpath.dirname(change.path))
    describes = name == "ARCHITECTURE.md" or (folder and _mentions(text, f"{folder}/"))
    return f"it does not name {change.path}, which was {what}" if describes and not named else ""


def _mentions(text: str, name: str) -> bool:
    ending = "" if name.endswith("/") else r"(?![\w-])"
    return name in text and bool(re.search(rf"(?<![\w-]){re.escape(name)}{ending}", text))


def _inside(path: str, roots: list[str], *, known: bool) -> str:
    """The path from the project's root, or nothing if it lies outside."""
    path = posixpath.normpath(path.replace("\\", "/")) if path else ""
    for root in roots:
        prefix = root.replace("\\", "/").rstrip("/") + "/"
        if path.startswith(prefix):
            return path.removeprefix(prefix)
    outside = path.startswith(("..", "~", "/tmp/", "/dev/")) or (
        known and re.match(r"/|\w:/", path)
    )
    return "" if outside or path == "." or "$" in path else path


def _is_generated(change: Change) -> bool:
    pattern = table()["commands"]["generated_paths"]
    return all(re.search(pattern, path) for path in (change.path, change.to) if path)


def _changes(call: ToolCall) -> Iterator[Change]:
    yield from call.changes
    folder = ""
    for part in commands.parsed(call.subject).calls if call.kind == "shell" else ():
        program, operands = part.program, part.operands
        if program == "git" and operands[:1] in (["mv"], ["rm"]) and not part.has_flag("--cached"):
            program, operands = operands[0], operands[1:]
        paths = [posixpath.join(folder, operand) for operand in operands]
        if program == "cd":
            folder = paths[0] if paths else "~"
        elif program == "rm":
            yield from (Change("removed", path) for path in paths)
        elif program in ("touch", "tee"):
            kind: ChangeKind = "edited" if part.has_flag("-a") else "written"
            yield from (Change(kind, path) for path in paths)
        elif program == "sed" and part.has_flag("-i", "-i.bak"):
            yield from (Change("edited", path) for path in paths[-1:])
        elif program in ("mv", "cp") and len(paths) > 1:
            yield from _copies(program, paths[:-1], paths[-1])
        for redirect in part.place.redirects:
            if redirect.writes_file:
                kind = "edited" if ">>" in redirect.operator else "written"
                yield Change(kind, posixpath.join(folder, redirect.target))


def _copies(program: str, sources: list[str], target: str) -> Iterator[Change]:
    into_folder = len(sources) > 1 or target.endswith(("/", "."))
    for source in sources:
        to = posixpath.join(target, posixpath.basename(source)) if into_folder else target
        yield Change("moved", source, to) if program == "mv" else Change("written", to)
