"""Reads a transcript of any known format into a run. The content decides, never the name."""

from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import Protocol

from ...errors import InputError
from ..events import Message, Run
from . import (
    atif,
    claude_session,
    claude_stream,
    codex_exec,
    codex_rollout,
    gemini_chat,
    gemini_stream,
    messages,
    plain_text,
)
from .lines import Line, document_values, json_values, line_values, open_lines
from .recorder import Recorder
from .values import Record, decoded_list, mapping


class _Format(Protocol):
    NAME: str

    def recognises(self, record: Record) -> bool: ...

    def read(self, records: Iterable[Record], recorder: Recorder) -> None: ...


_FORMATS: tuple[_Format, ...] = (
    atif,
    gemini_chat,
    claude_session,
    claude_stream,
    codex_rollout,
    codex_exec,
    gemini_stream,
    messages,
)
# A host may print a few warnings before its JSON.
_PREAMBLE_LINES = 10
# The opening records hold the ids and times, and stay the same as a transcript grows.
_NAMING_RECORDS = 3
_NO_TURNS = "holds no turns, so there is nothing to audit; a summary is not enough"
_UNKNOWN = (
    "unknown format; expected a transcript of Claude Code, Codex or Gemini CLI, an array of "
    "messages, ATIF, or text with User: and Assistant: turns"
)


def read_run(path: str) -> Run:
    """Raises InputError for a file that cannot be read, is past a limit or holds no run."""
    recorder = Recorder(Run(path))
    with open_lines(path) as lines:
        _read(lines, recorder)
    # A lone result with an empty answer is a whole run.
    if not recorder.run.steps and recorder.run.calls_recorded:
        raise InputError(path, _NO_TURNS)
    return recorder.run


def _read(lines: Iterator[Line], recorder: Recorder) -> None:
    filled = (line for line in lines if line[1].strip())
    opening = list(islice(filled, 2))
    if not opening:
        raise InputError(recorder.run.path, "is empty")
    first, second = opening[0][1], opening[-1][1]
    # Blank lines between the two are put back, to keep the numbering.
    blanks = ((number, "") for number in range(opening[0][0] + 1, opening[-1][0]))
    lines = chain(opening[:1], blanks, opening[1:], lines)
    # JSONL with its first line cut short looks like a document, until the second.
    if _opens_document(first) and (first.strip() in "[{" or not json_values(second)[0]):
        _read_document(lines, recorder)
    else:
        _read_lines(lines, recorder)


def _read_document(lines: Iterable[Line], recorder: Recorder) -> None:
    run = recorder.run
    values = document_values(lines, run.path, run.damaged_lines)
    if not _read_records([(1, values[0][1])] if len(values) == 1 else values, (), recorder):
        summary = any(_is_summary(value) for _, value in values)
        raise InputError(run.path, _NO_TURNS if summary else _UNKNOWN)


def _read_lines(lines: Iterator[Line], recorder: Recorder) -> None:
    """Passes over the opening lines until one shows the format, and reads on from there."""
    summary = fenced = False
    for line in lines:
        if line[1] in ("{", "[") and line[0] <= _PREAMBLE_LINES:
            _read_document(chain([line], lines), recorder)
            return
        fenced ^= line[1].lstrip().startswith("```")
        if not fenced and plain_text.opens_turn(line[1]):
            _read_text(chain([line], lines), recorder)
            return
        values = [(line[0], value) for value in line_values(line, recorder.run.damaged_lines)]
        if _read_records(values, lines, recorder):
            return
        summary = summary or any(_is_summary(value) for _, value in values)
    raise InputError(recorder.run.path, _NO_TURNS if summary else _UNKNOWN)


def _opens_document(line: str) -> bool:
    start = "".join(line.lstrip()[:200].split())
    return (start in ("{", "[") or start.startswith(('{"', "[{"))) and not json_values(line)[0]


def _is_summary(value: object) -> bool:
    record = mapping(value)
    named = record.keys() & {"summary", "leafUuid", "snapshot", "sessionId", "messages"}
    return bool(named) and not (record.get("messages") or record.get("message"))


def _read_text(lines: Iterable[Line], recorder: Recorder) -> None:
    run = recorder.run
    run.format, run.damaged_lines = plain_text.NAME, []
    plain_text.read(lines, recorder)
    recorder.identify(repr([step for step in run.steps if isinstance(step, Message)]))
    # Any Markdown file may hold a quotation, or a line that starts with "Model:".
    speakers = {step.role if isinstance(step, Message) else "host" for step in run.steps}
    if len(speakers) < 2 and "host" not in speakers:
        raise InputError(run.path, _UNKNOWN)


def _read_records(
    values: list[tuple[int, object]], rest: Iterable[Line], recorder: Recorder
) -> bool:
    """Reads the whole transcript if one of these values shows its format."""
    records = [record for position, value in values for record in _unwrapped(position, value)]
    known = (form for _, record in records for form in _FORMATS if form.recognises(record))
    form = next(known, None)
    if form is None:
        return False
    later = (
        (line[0], value)
        for line in rest
        for value in line_values(line, recorder.run.damaged_lines)
        if isinstance(value, dict)
    )

    numbers = count()

    def positioned() -> Iterator[Record]:
        for recorder.position, record in chain(records, later):
            if form.NAME == messages.NAME and isinstance(record.get("messages"), list):
                raise InputError(recorder.run.path, "holds several conversations; split it first")
            if form in (claude_session, claude_stream):
                _refuse_lookalike(record, recorder)
            if next(numbers) < _NAMING_RECORDS:
                recorder.identify(repr(record))
            yield record

    recorder.run.format = form.NAME
    form.read(positioned(), recorder)
    return True


def _refuse_lookalike(record: Record, recorder: Recorder) -> None:
    """Refuses a record of another host that has Claude Code's envelope but not its calls."""
    if record.get("type") in ("tool_call", "tool_use", "tool_result"):
        recorder.refuse(f"a record of the type `{record['type']}`")
    for key in ("parts", "tool_calls"):
        if mapping(record.get("message")).get(key):
            recorder.refuse(f"the field `message.{key}`")


def _unwrapped(position: int, value: object) -> list[tuple[int, Record]]:
    """A record by itself, or the numbered records of an array that is bare or under a key."""
    record = mapping(value)
    if not any(form.recognises(record) for form in _FORMATS):
        for items in map(decoded_list, (value, record.get("messages"), record.get("history"))):
            if isinstance(items, list) and items:
                return [(index, mapping(item)) for index, item in enumerate(items, 1)]
    return [(position, record)]
