"""What a document says about code outside the commands that it runs: paths, tokens, remarks."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from ..document import Document, Role, Snippet
from ..facts import Fact
from .facts import Hazard, LeavesRunning, Substitution
from .json_examples import read_json_examples
from .listings import read_listings
from .named_paths import read_named_paths
from .sample_keys import read_sample_keys

_TOKEN = r"(?<!\\)\$(?:ARGUMENTS\b(?:\[\d+\])?|\d(?![\d,.]?\d))"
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
# A word that is cheap to look for, and the pattern that confirms it.
_REMARKS: dict[Hazard, tuple[tuple[str, ...], str]] = {
    "detached-head": (("detached", "head_ref"), r"detached|head_ref"),
    "fresh-shell": (
        ("shell", "persist", "substitut", "same bash", "single bash", "one bash"),
        r"\b(?:same|one|single|fresh|new|separate) (?:shell|bash (?:call|invocation|command))"
        r"|(?:variables?|state) (?:do|does|will)(?: not|n't) (?:persist|survive|carry)"
        r"|substitute (?:the |its |that )?(?:literal|actual|value)",
    ),
    "literal-arguments": (
        ("$arguments",),
        r"(?:not|n't|un)[ -]?(?:substitut|expand|replac)|literal\w* (?:\w+ )?`?\$arguments",
    ),
    "background": (("background",), r"in (?:the )?background|run_in_background|background process"),
    "unattended-login": (
        ("headless", "non-interactive", "no browser", "without a browser", "client-secret", "ci/"),
        r"\b(?:log(?:ging)? ?in|sign[ -]?in|auth\w*|credentials)\b",
    ),
    "starts-server": (
        ("server", "running", " dev", "npm start", "compose up"),
        r"\b(?:start|launch|spin up|check|verify|confirm)\b[^.\n]{0,40}(?:server|is running)"
        r"|(?:not|n't) (?:already )?running|(?:run|pnpm|yarn|app) dev\b|npm start|compose up",
    ),
    "skill-folder": (
        ("skill",),
        r"(?:relative to|from|against|cd (?:in)?to|inside) (?:the |this )?(?:[\w']+ ){0,4}"
        r"`?skill(?:'s|\.md)?`?(?: own)?(?: (?:dir|folder|root|base|file)|\W)",
    ),
}


def read_mentions(document: Document) -> list[Fact]:
    facts: list[Fact] = [*_substitutions(document), *_left_running(document)]
    facts += read_named_paths(document)
    facts += read_sample_keys(document)
    facts += read_json_examples(document)
    facts += read_listings(document)
    return facts


def _substitutions(document: Document) -> Iterator[Substitution]:
    if "$" not in document.source.plain:
        return
    snippets = sorted(document.snippets, key=lambda snippet: snippet.at.start)
    starts = [snippet.at.start for snippet in snippets]
    for block in document.blocks:
        for token in re.finditer(_TOKEN, block.text) if "$" in block.text else ():
            at = block.at.part(*token.span())
            before = bisect_right(starts, at.start)
            inside = (
                snippets[before - 1] if before and snippets[before - 1].at.contains(at) else None
            )
            owner = _owner(inside, at.start) if inside and token[0][1].isdigit() else ""
            yield Substitution(at=at, block=block, token=token[0], owner=owner)


def _owner(snippet: Snippet, position: int) -> str:
    """What a `$1` in a command belongs to, if not to the host."""
    if not snippet.runs or snippet.language != "shell":
        return ""
    offset = position - snippet.at.start
    before = snippet.text[max(offset - 600, 0) : offset]
    quoted = re.search(
        r"""\b([gm]?awk|perl|(?:ba)?sh -c)\b(?:[^'|\n]|'[^'\n]{1,3}')*'[^']*$""", before
    )
    if quoted:
        return f"`{quoted[1]}`"
    in_function = re.search(
        r"(?:\w ?\(\)|function \w+) ?\{(?!.*(?:\n\s*\}|; \}))", before, re.DOTALL
    )
    return "the shell function" if in_function else ""


def hazards_remarked_on(document: Document) -> set[Hazard]:
    """What the prose shows that the author has thought of. Read only when a check has a doubt."""
    text = document.source.plain.lower()
    return {hazard for hazard, (cues, pattern) in _REMARKS.items() if _said(text, cues, pattern)}


def _said(text: str, cues: tuple[str, ...], pattern: str) -> bool:
    """Whether the pattern matches near one of the cues, which is quicker than searching it all."""
    search = re.compile(pattern).search
    return any(
        search(text, max(cue.start() - 60, 0), cue.end() + 60)
        for word in cues
        if word in text
        for cue in re.finditer(re.escape(word), text)
    )


def _left_running(document: Document) -> Iterator[LeavesRunning]:
    whole = document.source.plain
    if not any(cue in whole for cue in ("ackground", "nohup", " &\n", " &`")):
        return
    for block in document.blocks:
        may_start = "ackground" in block.text or "nohup" in block.text or " &" in block.text
        if not may_start or block.language == "python" or block.role is not Role.INSTRUCTION:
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
