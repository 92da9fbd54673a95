"""Claude Code's session files, and those of its subagents."""

from collections.abc import Iterable

from .anthropic import MessageReader
from .recorder import Recorder
from .tools import arguments_hash
from .values import Record, error_text, identifier, mapping, string

NAME = "claude-code-session"


def recognises(record: Record) -> bool:
    if "sessionId" in record and "uuid" in record:
        return True
    return "parentUuid" in record or (
        record.get("type") in ("user", "assistant")
        and isinstance(record.get("message"), dict)
        and "session_id" not in record
    )


def read(records: Iterable[Record], recorder: Recorder) -> None:
    run, reader = recorder.run, MessageReader(recorder)
    seen: set[tuple[str, int]] = set()
    for record in records:
        content = mapping(record.get("message")).get("content")
        if uuid := string(record.get("uuid")):
            # Resuming a session writes its earlier records again.
            key = (uuid, arguments_hash({"content": content}))
            if key in seen:
                continue
            seen.add(key)
        run.cwd = run.cwd or string(record.get("cwd"))
        if entrypoint := string(record.get("entrypoint")):
            # An SDK host may have a person behind it; `claude -p` does not.
            unknown = entrypoint.startswith("sdk-") and entrypoint != "sdk-cli"
            run.headless = None if unknown else entrypoint == "sdk-cli"
        sidechain = record.get("isSidechain")
        recorder.thread = (identifier(record.get("agentId")) or "subagent") if sidechain else ""
        if record.get("type") == "assistant":
            recorder.infer_skill(string(record.get("attributionSkill")))
            reader.assistant(record)
        elif record.get("type") == "user":
            reader.user(record)
        elif record.get("type") == "system" and record.get("subtype") == "api_error":
            error = record.get("error")
            status = identifier(mapping(error).get("status"))
            recorder.signal("api-error", f"API Error: {status} {error_text(error)}")
