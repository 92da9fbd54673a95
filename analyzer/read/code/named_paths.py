"""The paths that sentences name, and what each sentence does to its path."""

import re
from collections.abc import Iterator

from ...load.source import Span
from ..document import Block, Document, Role, Sentence
from ..facts import BUNDLED_FOLDERS
from ..hosts import host_profiles
from .facts import UsesPath
from .paths import How, is_outside_project, with_tilde
from .vocabulary import any_of

_ROOTS = (
    r"(?:@?~|/Users|/home|/Volumes|/mnt|\.claude|\.git|\.vscode|\.agents|\.codex)/|[A-Z]:\\(?=\w)"
)
_BARE_PATH = rf"(?<![^\s(])(?:{_ROOTS})[\w./\\\-]*\w"
_BARE_CUES = (
    *("~/", "/Users/", "/home/", "/Volumes/", "/mnt/", ":\\"),
    *(".claude/", ".git/", ".vscode/", ".agents/", ".codex/"),
)
_DOTFILE = (
    r"\.(?:env(?:\.\w+)*|[a-z]*(?:rc|ignore|config|attributes|keep)|\w+-versions?"
    r"|[\w.-]+\.(?:json[cl5]?|ya?ml|toml|[cm]?js|md|txt|ini|cfg|lock|log|sh|vars))"
)
_WRITES = rf"\b(?:{any_of('paths', 'writes')}|leave(?= an? )|turn(?! o[nf])|output(?=(?: \w+)?:))\b"
_OPENS = rf"\b(?:{any_of('paths', 'opens')})\b"
_PROBES = rf"\b(?:{any_of('paths', 'hedges')})\b"
_NOT_OURS = rf"\b(?:{any_of('paths', 'disowns')})\b"
_ASIDE = r"^ \((?:or(?! equivalent)|look for) [^)]*\)"
_SAMPLES = r"(?i)example|default|variable|placeholder|platform|\bos\b|bad|wrong|instead"
_BEFORE_A_NOUN = ("the ", " a ", "this ", "that ", "each ", "your ", "its ", "their ")
_SAYS_WHERE = (
    r": $|\b(?:is|are|lives?|sits?|kept|stored|mounted)(?:[\w ]{0,40} (?:at|in|under|from))?:? $"
)


def read_named_paths(document: Document) -> Iterator[UsesPath]:
    for snippet in document.snippets:
        if snippet.sentence and not snippet.runs and snippet.block.role is Role.INSTRUCTION:
            text = snippet.text
            if "/" in text or "\\" in text or text[:1] == "." or _is_protected(text):
                yield from _named(snippet.at, snippet.sentence, snippet.step)
        elif snippet.origin == "fence" and not snippet.language:
            yield from _alone_in_fence(snippet.block)
    if not (cues := [cue for cue in _BARE_CUES if cue in document.source.plain]):
        return
    for block in document.instructions():
        for sentence in block.sentences if any(cue in block.text for cue in cues) else ():
            prose = re.sub(r"`[^`]*`", lambda code: "`" * len(code[0]), sentence.text)
            for path in re.finditer(_BARE_PATH, prose):
                yield from _named(sentence.at.part(*path.span()), sentence, bool(block.marker))


def _alone_in_fence(block: Block) -> Iterator[UsesPath]:
    """The path in a fence that holds nothing else, after "Read the rates from:"."""
    path = with_tilde(block.text[:300].strip())
    if block.parent and block.role is Role.INSTRUCTION and re.fullmatch(r"[~/][\w./-]+", path):
        lead_in = _prose(block.parent.text[-200:])
        if re.match(rf"\W*{_OPENS}", lead_in) and not _is_probed(lead_in, ""):
            start = block.text.index(block.text.split()[0])
            at = block.at.part(start, len(block.text.rstrip()))
            yield UsesPath(at=at, block=block, path=path, how="reads")


def _named(at: Span, sentence: Sentence, in_step: bool) -> Iterator[UsesPath]:
    """The use of a path that a sentence names, if it is of a kind that some rule looks at."""
    path = with_tilde(at.text.removeprefix("@"))
    outside, is_like_bundled = is_outside_project(path), path.startswith(BUNDLED_FOLDERS)
    if not outside and not (_is_hidden(path) or _is_protected(path) or is_like_bundled):
        return
    if " " in path and not re.match(r"~/|/Users/|/home/|[A-Z]:", path):
        return
    start, end = at.start - sentence.at.start, at.end - sentence.at.start
    before = _prose(sentence.text[max(start - 200, 0) : start].removesuffix("`"))
    after = _prose(sentence.text[end : end + 200].removeprefix("`"))
    parent = sentence.block.parent
    if parent and parent.sentences and sentence.block.marker and start <= 1:
        before = _prose(parent.sentences[-1].text[-200:])  # "Scan these folders:" governs its list
    after = re.sub(_ASIDE, "", after)
    if re.search(_NOT_OURS, before) or re.search(r"\balias\b", after):
        return
    verbs = [
        verb
        for verb in re.finditer(f"{_WRITES}|{_OPENS}", before)
        if not before.endswith(_BEFORE_A_NOUN, 0, verb.start())
    ]
    how: How
    if _is_written(before, verbs, after):
        how = "writes"
    elif not outside:
        return
    else:
        how = "probes" if _is_probed(before, after) else "reads"
    if re.search(r"\bdefault\W*$", before) and re.match(r"~/\w", path) and how == "probes":
        how = "reads"  # a run that sets nothing gets the author's folder
    is_order = bool(verbs) and not re.search(r"\w", before[: verbs[0].start()])
    is_acted_on = is_order or (in_step and (bool(verbs) or how == "writes"))
    step = is_acted_on or at.text[0] == "@" or _sends_there(path, before, sentence.block)
    yield UsesPath(at=at, block=sentence.block, path=path, how=how, step=step)


def _is_hidden(path: str) -> bool:
    """Whether a path is a dotfile or in a dot folder. `.card` is not: it may be a CSS class."""
    if re.fullmatch(r"\.[^/\\]*", path):
        return bool(re.fullmatch(_DOTFILE, path))
    return path.startswith(".") or "/." in path


def _is_protected(path: str) -> bool:
    return "." in path and any(host.protected_part(path) for host in host_profiles().values())


def _is_probed(before: str, after: str) -> bool:
    """Whether the path need not exist: "if it is there", or one place of several."""
    is_one_of_several = re.search(r"\bor\b", f"{before[-30:]} {after[:16]}")
    is_hedged = re.search(_PROBES, f"{before} {after[:60].partition(' and ')[0]}")
    return bool(is_one_of_several or is_hedged)


def _sends_there(path: str, before: str, block: Block) -> bool:
    """Whether the agent is sent to the path ("Rates: ~/rates.csv"), and not only told of it."""
    if block.kind == "row" and block.parent and re.search(_SAMPLES, block.parent.text):
        return False
    if re.match(r"/Users/|/home/|/Volumes/|[A-Z]:", path):
        return True
    is_a_tools = path.startswith(("~/.", "~/Library"))
    return not is_a_tools and block.kind != "code" and bool(re.search(_SAYS_WHERE, before))


def _prose(text: str) -> str:
    """The text in lower case, without its inline code."""
    return re.sub(r"`[^`]*`", "", text).lower()


def _is_written(before: str, verbs: list[re.Match[str]], after: str) -> bool:
    """Whether the words before or after a path say to write to it."""
    if verbs and not re.fullmatch(_OPENS, verbs[-1][0]):
        # In "create it from the template at X", X is not what is written.
        between = before[verbs[-1].end() :]
        # An aside does not part the verb from its place: "save them, sorted, to X".
        between = re.sub(r"(?:,[^,;]*,|\([^)]*\))(?= (?:to|in|into|at|under|as) )", "", between)
        return len(between) < 70 and not re.search(
            r"\b(?:from|using|per|see|via|listed|described)\b|^ or $|[,;(]", between
        )
    if verbs and verbs[-1][0] == "open" and re.match(rf",? (?:and|then) {_WRITES}", after):
        return True
    return bool(re.match(rf"[^.]{{0,20}}{_WRITES}[^.]{{0,40}}\b(?:it|there)\b", after))
