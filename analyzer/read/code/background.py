"""Finds the steps that start a job in the background, and end the turn without waiting for it."""

import re
from collections.abc import Iterator

from ..document import Document
from .facts import LeavesRunning

_ENDS_TURN = (
    r"(?i)\b(?:end|finish|yield) (?:your|the|this) (?:turn|response|reply)"
    r"|\byou(?:'ll| will)? (?:be|get|are) (?:\w+ )?(?:notified|woken|re-?invoked|a notification)"
    r"|\b(?:wait for|until|when|once) (?:the|its|a|your) (?:\w+ )?notification"
    r"|\b(?:do not|don't|no need to|without) wait(?:ing)?\b|\breturn (?:immediately|at once)"
    r"|\bstop there\b|\b(?:notice|notification) (?:will )?(?:wake|resume|bring|arrive)"
    r"|\b(?:reply|respond|finish|stop) (?:right away|immediately|at once|straight away)"
    r"|\b(?:hand|give|pass|return|yield)(?:ing)? (?:back )?control|\bhand (?:it )?back\b|\bsign off"
    r"|\b(?:pick (?:\w+ ){1,2}up|come back|check back|resume|follow up|report back)\b[^.]{0,30}"
    r"\b(?:later|next turn|(?:when|once) (?:it|that|the \w+)\W+(?:\w+ )?(?:finish|done|complet))"
    r"|\bno (?:point|reason|need)(?: in| to)? (?:wait|sit|block|stay|hang)|\bfire.and.forget"
    r"|\b(?:do not|don't) (?:block|sit|stick around|hang around)\b|\bwrap up (?:your|the) turn"
    r"|\b(?:wake|ping|notify|re-?invoke)s? you\b|\b(?:reply|respond|answer|finish|stop) now\b"
    r"|\b(?:end|finish|close|conclude)(?: of)? (?:your|the|this) (?:turn|message|answer)"
    r"|\bhear back\b|\bgo idle|\bwrap up\b|\bcompletion (?:notice|notification|message|event)"
    r"|\b(?:running|started|under ?way),? and (?:stop|finish|end|exit|return)\b"
    r"|\byour (?:work|job|part) is (?:done|over)|\b(?:you're|you are) (?:done|finished)\b"
)
_STARTS_JOB = (
    r"(?i)run_in_background|\bin the background"
    r"|background (?:job|task|shell|command|process|option|mode)"
    r"|nohup|\bbackgrounded\b|\bbackground (?:it|the)\b|\bdisown\b"
    r"|(?<!&)&[ \t]*(?:`|\n|$)"
)
_AWAITS = r"(?m)(?:^|[`;&] ?)wait\b(?: \"?\$|`|$)|(?i:\bpoll (?:its?|until|the|for|every)\b)"


def read_left_running(document: Document) -> Iterator[LeavesRunning]:
    whole = document.source.plain
    if not any(cue in whole for cue in ("ackground", "nohup", " &\n", " &`")):
        return
    for block in document.instructions():
        may_start = "ackground" in block.text or "nohup" in block.text or " &" in block.text
        if not may_start or block.language == "python":
            continue
        near = document.blocks[block.index : block.index + 4]
        text = " ".join(other.text[:1000] for other in near)
        # A host waits for its own subagents; only shell commands are killed.
        if re.search(r"(?i)agents?\b|\bworkers?\b|\btask tool", text):
            continue
        ending = re.search(_ENDS_TURN, text)
        started = re.search(_STARTS_JOB, block.text)
        if not started or not ending or _is_denied(block.text, started.start()):
            continue
        if not _is_denied(text, ending.start()) and not re.search(_AWAITS, text):
            yield LeavesRunning(at=block.at, block=block)


def _is_denied(text: str, position: int) -> bool:
    before = text[max(position - 50, 0) : position]
    return bool(re.search(r"(?i)\b(?:never|not|don't|before you)\b[^.;:]*$", before))
