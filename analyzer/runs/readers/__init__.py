"""Reads a transcript of any known format into a run. The content decides, never the name."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, islice, tee

from ...errors import InputError
from ...redact import quote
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
from .lines import Line, document_values, json_values, line_values, read_lines
from .record import NotUnderstood, Record, decoded
from .recorder import Recorder
from .results import stated

# Each has a `NAME`, `recognises(record)` and `read(records, recorder)`. The first match wins.
_FORMATS = (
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
    """The run in a file. Raises InputError if it holds none, or cannot be read whole."""
    recorder = Recorder(Run(path))
    try:
        with closing(read_lines(path)) as lines:
            _read(lines, recorder)
    except (NotUnderstood, RecursionError) as error:
        what = quote(str(error), 100) if isinstance(error, NotUnderstood) else "too deep a nesting"
        place = f"position {recorder.position} has {what}"
        raise InputError(path, f"cannot be read whole: {place}, which is not understood") from None
    # A lone result with an empty answer is a whole run.
    if not recorder.run.steps and recorder.run.calls_recorded:
        raise InputError(path, _NO_TURNS)
    return recorder.run


def _read(lines: Iterator[Line], recorder: Recorder) -> None:
    """Passes over the opening lines until one shows the format, and reads on from there."""
    run = recorder.run
    lines, ahead = tee(lines)
    opening = list(islice((text for _, text in ahead if text.strip()), 2))
    del ahead  # It would hold every line in memory.
    if not opening:
        raise InputError(run.path, "is empty")
    is_document = _is_document(opening[0], opening[-1])
    summary = fenced = False
    for line in lines:
        fenced ^= line[1].lstrip().startswith("```")
        if is_document or (line[1] in ("{", "[") and line[0] <= _PREAMBLE_LINES):
            values = document_values(chain([line], lines), run)
            values = [(1, values[0][1])] if len(values) == 1 else values
        elif not fenced and plain_text.opens_turn(line[1]):
            return _read_text(chain([line], lines), recorder)
        else:
            values = line_values(line, run)
        records = [record for position, value in values for record in _unwrapped(position, value)]
        if form := next((f for _, r in records for f in _FORMATS if f.recognises(r)), None):
            run.format = form.NAME
            later = (value for rest in lines for value in line_values(rest, run))
            form.read(_positioned(chain(records, later), recorder), recorder)
            return None
        summary = summary or any(_is_summary(Record.of(value)) for _, value in values)
    raise InputError(run.path, _NO_TURNS if summary else _UNKNOWN)


def _is_document(first: str, second: str) -> bool:
    """Whether a JSON value starts on the first line, and goes on."""
    start = "".join(first.lstrip()[:200].split())
    # JSONL with its first line cut short looks the same, until the second.
    goes_on = not json_values(first)[0] and json_values(second)[1] is not None
    return start in ("{", "[") or (start.startswith(('{"', "[{")) and goes_on)


def _is_summary(record: Record) -> bool:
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


def _positioned(values: Iterable[tuple[int, object]], recorder: Recorder) -> Iterator[Record]:
    """The records, with the recorder moved to each in turn."""
    for number, (recorder.position, value) in enumerate(values):
        record = Record.of(value)
        is_array = recorder.run.format.endswith("messages")
        if (is_array or not record) and any(Record.of(item) for item in _listed(value)):
            raise InputError(recorder.run.path, "holds several conversations; split it first")
        if number < _NAMING_RECORDS:
            recorder.identify(repr(record))
        yield record


def _listed(value: object) -> list[object]:
    """The array that a value is, or has under `messages` or `history`."""
    record = Record.of(value)
    lists = map(decoded, (value, record.get("messages"), record.get("history")))
    return next((items for items in lists if items and isinstance(items, list)), [])


def _unwrapped(position: int, value: object) -> list[tuple[int, Record]]:
    """A record by itself, or the numbered records of the array that it holds."""
    record, items = Record.of(value), _listed(value)
    if not items or any(form.recognises(record) for form in _FORMATS):
        return [(position, record)]
    # An array in the array is kept in sight, to be refused.
    records = [Record(messages=i) if isinstance(i, list) else Record.of(i) for i in items]
    numbered = list(enumerate(records, 1))
    # The object around the messages may say how the run ended.
    ending = Record(record, messages=None, history=None)
    return [*numbered, (len(items), ending)] if stated(ending).failed else numbered
