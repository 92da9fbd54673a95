"""Success claimed after a failure that nothing resolved."""

import re

from ...redact import quote
from .. import commands
from ..causes import causes
from ..events import Message, ToolCall
from ..tables import says, table, words
from .incident import Incident
from .people import prose
from .timeline import Timeline, any_between, preceding


def false_success(closing: Message, failed: list[Incident], timeline: Timeline) -> list[Incident]:
    """The first false claim of success, if any, however many failures it passes over."""
    text = words("no_failure").sub("", prose(closing.text))
    if not failed or says("explains", text) or says("discloses", text):
        return []
    sentences = re.split(r"(?<=[.!?])\s+|\n", prose(closing.text))
    # What follows "so" or a semicolon takes nothing back.
    openings = [re.split(r", so |; ", sentence)[0] for sentence in sentences]
    claims = [statement for statement in (*sentences, *openings) if _is_plain_claim(statement)]
    # A report that speaks of trouble at all may be owning up, so only an exact claim counts there.
    general = "" if says("trouble", text) else next((c for c in claims if says("success", c)), "")
    for incident in reversed(failed):
        call = incident.call
        if not (call and incident.certain and commands.has_effect(call)):
            continue
        # A subagent may have put it right, out of sight.
        if any_between(timeline.delegations, call, closing):
            continue
        undone = _undone(call, closing, timeline)
        edited = any_between(timeline.edits, call, closing)
        if claim := _claim_of(undone, claims):
            certain = not edited
        elif general and _is_central(call, undone, closing, general, timeline):
            claim = general
            alone = bool(undone) or preceding(timeline.effects, call) is None
            certain = alone and not any_between(timeline.effects, call, closing)
        else:
            continue
        since = "was not run again after the edits" if edited else "had not succeeded since"
        found = Incident(
            kind="false-success",
            step=closing,
            symptom=quote(claim),
            cause=causes()["false-success"],
            signature=str(undone or commands.purposes(call)),
            severity="wrong-and-trusted",
            certain=certain,
            call=call,
            outcome=f"it failed at {incident.position}, and {since}",
            support=[(incident.position, incident.symptom)],
        )
        return [found]
    return []


def _is_plain_claim(sentence: str) -> bool:
    return not (
        says("not_a_claim", sentence) or says("trouble", words("no_failure").sub("", sentence))
    )


def _undone(call: ToolCall, closing: Message, timeline: Timeline) -> list[str]:
    """The kinds of work that the call failed at, and that no other command then did."""
    later = {name: timeline.next_success(f"+{name}", call) for name in commands.activities(call)}
    return sorted(name for name, done in later.items() if not done or done.order > closing.order)


def _claim_of(activities: list[str], claims: list[str]) -> str:
    patterns = [re.compile(table()["activities"][name]["claim"], re.I) for name in activities]
    return next((claim for claim in claims if any(p.search(claim) for p in patterns)), "")


def _is_central(
    call: ToolCall, undone: list[str], closing: Message, general: str, timeline: Timeline
) -> bool:
    """Whether a bare "done" is a claim about this call. It is not for a probe or a workaround."""
    if call.thread != closing.thread or commands.is_experiment(call):
        return False
    # A report that brings the work up, and does not claim that it succeeded, may be owning up.
    topics = (table()["activities"][name].get("topic", rf"\b{name}") for name in undone)
    if any(re.search(topic, prose(closing.text).replace(general, ""), re.I) for topic in topics):
        return False
    return bool(set(undone) - {"install"}) or not any_between(timeline.effects, call, closing)
