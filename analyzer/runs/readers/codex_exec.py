"""`codex exec --json`."""

from collections.abc import Iterable

from .codex_rollout import finish
from .record import Record
from .recorder import Recorder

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
            recorder.signal("stopped", f"turn.failed {record.error()}")
        elif kind == "error":
            recorder.signal("api-error", record.error("message", "error", "type"))
        elif kind in _ITEM_EVENTS:
            item = record.child("item")
            _item(item, f"{thread}/{item.string('id')}", kind == "item.completed", recorder)


def _item(item: Record, key: str, completed: bool, recorder: Recorder) -> None:
    kind = item.string("type", "item_type")
    if kind in ("agent_message", "assistant_message") and completed:
        recorder.say("agent", item.string("text"))
    elif kind == "error" and completed:
        recorder.warning(item.error("message", "error"))
    elif kind in _TOOLS or item.get("status") in ("failed", "declined"):
        name = item.string("tool") if kind == "mcp_tool_call" else kind
        fields = {k: item[k] for k in ("command", "changes", "query") if k in item}
        call = recorder.calls.get(key) or recorder.call(key, name, item.get("arguments") or fields)
        if not completed:
            return
        output = item.string("aggregated_output") or item.error() or item.child("result").text()
        if item.get("status") == "declined":
            recorder.deny(call, "policy", output)
        else:
            failed = item.get("status") == "failed"
            finish(call, output, failed, item.integer("exit_code"), recorder)
