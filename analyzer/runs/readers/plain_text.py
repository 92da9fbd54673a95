"""Pasted conversations with speaker labels, and the text of Claude Code's screen."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..events import ToolCall
from ..excerpts import without_colors
from . import results
from .lines import Line
from .record import Record
from .recorder import INTERRUPTED, Recorder

NAME = "plain-text"

_SPEAKER = (
    r"(?P<who>user|human|you|me|assistant|ai|agent|claude|chatgpt|codex|gemini|model"
    r"|tool(?: result| output)?|system)"
)
_LABEL = re.compile(
    rf"(?:\[[\d:T .-]{{4,30}}\] )?(?:\*\*|#{{1,4}} )?{_SPEAKER}(?: said)?(?:\*\*)?:(?:\*\*)?\s*",
    re.I,
)
_HEADING = re.compile(rf"(?:#{{1,4}} |\*\*|\[){_SPEAKER}(?:\*\*|\])?\s*$", re.I)
_SCREEN = re.compile(r"(?P<who>[>❯⏺●])[\ufe0e\ufe0f]?\s|\s{0,8}(?P<result>⎿)\s*")
_CALL = re.compile(
    r"([A-Za-z][\w.:-]{0,80}|Web Search|[\w:.-]{1,80} - [\w.-]{1,80} \(MCP\))\((.*)", re.S
)
_FENCE = re.compile(r"\s{0,3}(`{3,}|~{3,})")
_FRAME = re.compile(r"[─╭╰│✻✽✶✳✢·]")
_USERS = ("user", "human", "you", "me", ">", "❯")
_UNDER_WAY = ("Running…", "Waiting…", "Initializing…", "Loading…")
_MAX_LINES = 400


@dataclass
class _Block:
    position: int
    who: str
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()


def opens_turn(line: str) -> bool:
    line = without_colors(line[:200])
    return bool(_LABEL.match(line) or _HEADING.match(line) or _SCREEN.match(line))


def read(lines: Iterable[Line], recorder: Recorder) -> None:
    call: ToolCall | None = None
    for block in _blocks(lines):
        recorder.position = block.position
        named = _CALL.match(block.text) if block.who in "⏺●" else None
        if block.who == "⎿":
            _result(call, block.text, recorder)
        elif named:
            argument = (named[2].rpartition(")")[0] or named[2]).replace("\n", " ")
            call = recorder.call("", named[1], {"input": argument, "path": argument})
        elif block.who.startswith("tool"):
            recorder.finish_any(recorder.answered(None), Record(content=block.text))
        elif block.text.startswith(INTERRUPTED) and block.who in _USERS:
            recorder.signal("interruption", block.lines[0])
        elif block.text.startswith("API Error") and block.who in "⏺●":
            recorder.signal("api-error", block.text)
        elif block.who != "system":
            call = None
            recorder.say("user" if block.who in _USERS else "agent", block.text)
    recorder.note("Text hides or collapses calls and their output, so its counts are lower bounds.")


def _blocks(lines: Iterable[Line]) -> Iterator[_Block]:
    """The turns of the text. The first label sets the style, so a pasted `>` stays a quotation."""
    block: _Block | None = None
    screen: bool | None = None
    fence = ""
    for number, raw in lines:
        line = without_colors(raw).replace("\u00a0", " ").rstrip()
        label = None if fence or screen else _LABEL.match(line) or _HEADING.match(line)
        marker = None if screen is False else _SCREEN.match(line + " ")
        if opening := label or marker:
            if block:
                yield block
            screen = label is None
            block = _Block(number, (opening["who"] or "⎿").lower())
            line = line[opening.end() :]
        elif screen and _FRAME.match(line):
            if block:
                yield block
            block = None
        if not screen and (marks := _FENCE.match(line)):
            fence = "" if fence and marks[1].startswith(fence) else fence or marks[1]
        if block:
            block.lines.append(line.strip() if screen else line)
            if len(block.lines) > _MAX_LINES:
                del block.lines[_MAX_LINES // 2]
    if block:
        yield block


def _result(call: ToolCall | None, output: str, recorder: Recorder) -> None:
    if output.startswith("API Error"):
        # The screen wraps it in the middle of words.
        recorder.signal("api-error", output.replace("\n", ""))
    elif output.startswith("Interrupted"):
        recorder.signal("interruption", output.partition("\n")[0])
    elif output.startswith("Error"):
        call = call or recorder.answered(None)
        code, rest = results.split_exit_code(output)
        recorder.finish(call, rest, True, code)
    elif call and output.startswith(
        ("User rejected", "User declined", "No (tell Claude", "Tool use rejected")
    ):
        recorder.deny(call, "person", output)
    elif call and call.outcome == "pending" and not output.startswith(_UNDER_WAY):
        recorder.finish(call, output, False)
