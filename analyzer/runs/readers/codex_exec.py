"""`codex exec --json`."""

from collections.abc import Iterable

from .recorder import Recorder
from .values import Record, error_text, first_string, integer, mapping, string, text

NAME = "codex-exec-json"

_TOOLS = ("command_execution", "file_change", "mcp_tool_call", "collab_tool_call", "web_search")
_ITEM_EVENTS = ("item.started", "item.updated", "item.completed")


def recognises(record: Record) -> bool:
    return record.get("type") in ("thread.started", "turn.started", *_ITEM_EVENTS)


def read(records: Iterable[Record], recorder: Recorder) -> None:
    recorder.run.headless = True
    thread = 0
    for record in records:
        kind = record.get("type")
        if kind == "thread.started":
            # A resumed run numbers its items from zero again.
            thread += 1
        elif kind == "turn.failed":
            recorder.signal("stopped", f"turn.failed {error_text(record.get('error'))}")
        elif kind == "error":
            recorder.signal("api-error", error_text(record))
        elif kind in _ITEM_EVENTS:
            item = mapping(record.get("item"))
            _item(item, f"{thread}/{string(item.get('id'))}", kind == "item.completed", recorder)


def _item(item: Record, key: str, completed: bool, recorder: Recorder) -> None:
    kind = first_string(item, "type", "item_type")
    if kind in ("agent_message", "assistant_message") and completed:
        recorder.say("agent", string(item.get("text")))
    elif kind == "error" and completed:
        recorder.note(f"The host warned at {recorder.position}: {error_text(item)[:2000]}")
    elif kind in _TOOLS:
        name = string(item.get("tool")) if kind == "mcp_tool_call" else kind
        fields = {k: item[k] for k in ("command", "changes", "query") if k in item}
        call = recorder.find(key) or recorder.call(key, name, item.get("arguments") or fields)
        if not completed:
            return
        output = (
            string(item.get("aggregated_output"))
            or error_text(item.get("error"))
            or text(mapping(item.get("result")).get("content"))
        )
        if item.get("status") == "declined":
            recorder.deny(call, "policy", output)
        else:
            failed = item.get("status") == "failed"
            recorder.finish(call, output, failed, integer(item.get("exit_code")))
            recorder.load_skill_read_by(call, output)
