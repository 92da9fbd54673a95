"""Claude Code's session files, and those of its subagents."""

from collections.abc import Iterable

from .claude_messages import MessageReader
from .record import Record
from .recorder import Recorder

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
        if uuid := record.string("uuid"):
            # Resuming a session writes its earlier records again.
            key = (uuid, hash(repr(record.child("message").get("content"))))
            if key in seen:
                continue
            seen.add(key)
        run.cwd = run.cwd or record.string("cwd")
        if entrypoint := record.string("entrypoint"):
            # An SDK host may have a person behind it; `claude -p` does not.
            unknown = entrypoint.startswith("sdk-") and entrypoint != "sdk-cli"
            run.headless = None if unknown else entrypoint == "sdk-cli"
        sidechain = record.get("isSidechain")
        recorder.thread = (record.string("agentId") or "subagent") if sidechain else ""
        if record.get("type") == "assistant":
            recorder.infer_skill(record.string("attributionSkill"))
        reader.read(record)
