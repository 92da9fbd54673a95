"""Comments that switch findings off: `<!-- asymmetry-ignore RULE: reason -->`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..checks import catalog
from ..checks.engine import Result, is_selected
from ..checks.team import all_rule_ids
from ..flow.analysis import Analysis
from ..load.did_you_mean import did_you_mean
from ..load.source import Span
from ..model import Entry, Suppressed
from ..read.document import Block, Document
from ..read.facts import Fact

_OPENING = r"<!--\s{0,40}asymmetry(?:-|: ?| )(?=ignore|disable|allow|skip|off)"
_FORM = "`<!-- asymmetry-ignore RULE: reason -->`"
_LONGEST = 2000
# One sentence can be read as any rule of a group, and versions differ on which.
_ALIKE = (
    ("interactive/ask", "interactive/ask-if", "interactive/approval", "interactive/handoff"),
    ("context/credential", "context/credential-service"),
    ("output/branches", "output/varies"),
    ("silent/fallback", "silent/guess", "silent/empty-passes"),
)


class SuppressionResult(NamedTuple):
    kept: list[Result]
    suppressed: list[Suppressed]
    notes: list[Entry]


@dataclass(eq=False)
class _Comment:
    at: Span
    rules: list[str]
    reason: str
    covers: Span
    is_wide: bool
    """It covers a section or a file."""
    used: set[str] = field(default_factory=set)


def apply_suppressions(analysis: Analysis, results: Sequence[Result]) -> SuppressionResult:
    """The kept and the suppressed results, with a note for each faulty or unused comment."""
    notes: list[Entry] = []
    documents = [d for d in analysis.gathered.documents if "asymmetry" in d.source.plain]
    known = all_rule_ids(analysis.settings.rule_folders) if documents else []
    comments = [comment for d in documents for comment in _comments(d, known, notes)]
    if not comments:
        return SuppressionResult(list(results), [], notes)

    matched = _match(analysis, results, comments)
    _match_alike(analysis, results, comments, matched)
    kept = [result for index, result in enumerate(results) if index not in matched]
    suppressed = [
        Suppressed(finding=results[index].finding, reason=comment.reason)
        for index, comment in sorted(matched.items())
        if not results[index].hit.unless_flags
    ]
    running = [rule for rule in known if is_selected(rule, analysis.settings)]
    for comment in comments:
        for name in comment.rules:
            if name not in comment.used and any(catalog.matches(r, (name,)) for r in running):
                notes.append(_note(comment.at, f"unused suppression: no `{name}` finding here"))
    return SuppressionResult(kept, suppressed, notes)


def _match(
    analysis: Analysis, results: Sequence[Result], comments: list[_Comment]
) -> dict[int, _Comment]:
    """The narrowest comment for each result, at its own place or at a step that led to it."""
    places: dict[tuple[str, str], list[tuple[int, int]]] = {}
    names = {name for comment in comments for name in comment.rules}
    for index, (hit, finding) in enumerate(results):
        trail = analysis.trail(hit.where) if isinstance(hit.where, Fact) else [hit]
        for name in (name for name in names if catalog.matches(finding.rule, (name,))):
            for link in trail:
                places.setdefault((link.at.source.path, name), []).append((link.at.start, index))
    for starts in places.values():
        starts.sort()

    matched: dict[int, _Comment] = {}
    for comment in sorted(comments, key=lambda c: c.covers.end - c.covers.start):
        for name in comment.rules:
            starts = places.get((comment.at.source.path, name), [])
            first = bisect_left(starts, (comment.covers.start, 0))
            last = bisect_left(starts, (comment.covers.end, 0))
            for _, index in starts[first:last]:
                matched.setdefault(index, comment)
                comment.used.add(name)
            del starts[first:last]
    return matched


def _match_alike(
    analysis: Analysis,
    results: Sequence[Result],
    comments: list[_Comment],
    matched: dict[int, _Comment],
) -> None:
    """Gives a name that matched nothing the one finding of a like rule in its block."""
    for comment in (comment for comment in comments if not comment.is_wide):
        for name in comment.rules:
            group = next((group for group in _ALIKE if name in group), ())
            if not group or name in comment.used or not is_selected(name, analysis.settings):
                continue
            alike = [
                index
                for index, (hit, finding) in enumerate(results)
                if finding.rule in group and comment.covers.contains(hit.at)
            ]
            if len(alike) == 1 and alike[0] not in matched:
                matched[alike[0]] = comment
                comment.used.add(name)


def _comments(document: Document, known: list[str], notes: list[Entry]) -> Iterator[_Comment]:
    source = document.source
    blocks = [block for block in document.blocks if block.kind != "comment"]
    starts = [block.at.start for block in blocks]
    for opening in re.finditer(_OPENING, source.plain):
        following = bisect_right(starts, opening.start())
        around = blocks[following - 1] if following else None
        if around and opening.start() >= around.at.end:
            around = None
        if around and _is_quoted_code(around, opening.start()):
            continue
        end = source.plain.find("-->", opening.end(), opening.end() + _LONGEST)
        at = Span(source, opening.start(), opening.end() if end < 0 else end + 3)
        head, _, reason = source.plain[opening.end() : max(end, 0)].partition(":")
        keyword, *rules = head.replace(",", " ").split() or [""]
        if not opening[0].endswith("-") or keyword not in ("ignore", "ignore-file") or not rules:
            notes.append(_note(at, f"this suppression is not understood; write {_FORM}"))
        elif fault := _fault(rules, reason, known):
            notes.append(_note(at, f"this suppression has no effect: {fault}"))
        else:
            if keyword == "ignore-file":
                covers, is_wide = Span(source, 0, len(source.text) + 1), True
            elif around and not _ends_on_own_line(around, at):
                covers, is_wide = _extent(around, document), around.kind == "heading"
            elif following < len(blocks):
                block = blocks[following]
                covers, is_wide = _extent(block, document), block.kind == "heading"
            else:
                covers, is_wide = at, False
            yield _Comment(at, rules, " ".join(reason.split()), covers, is_wide)


def _fault(rules: list[str], reason: str, known: list[str]) -> str | None:
    if not reason.strip():
        return f"it gives no reason; write {_FORM}"
    for name in rules:
        if not any(catalog.matches(rule, (name,)) for rule in known):
            return f"there is no rule `{name[:80]}`{did_you_mean(name, known)}"
    return None


def _is_quoted_code(block: Block, offset: int) -> bool:
    """Whether the offset is inside code, where a comment is only being shown."""
    before = block.at.source.plain[max(block.at.start, offset - _LONGEST) : offset]
    return block.kind == "code" or before.count("`") % 2 == 1


def _ends_on_own_line(block: Block, comment: Span) -> bool:
    """Whether a comment is alone on its block's last line, and so is meant for the next block."""
    source = comment.source
    column = comment.start - source.line_starts[comment.line - 1]
    alone = column < _LONGEST and not source.plain[comment.start - column : comment.start].strip()
    return alone and comment.end >= block.at.end


def _extent(block: Block, document: Document) -> Span:
    """A block with all that is nested in it or that it introduces; a heading with its section."""
    last = block
    if block.kind == "heading" and block.section.blocks[0] is block:
        inside = {block.section}
        for index in range(block.index + 1, len(document.blocks)):
            section = document.blocks[index].section
            if section not in inside and section.parent not in inside:
                break
            inside.add(section)
            last = document.blocks[index]
    while last.children:
        last = last.children[-1]
    return Span(block.at.source, block.at.start, max(last.at.end, block.at.end))


def _note(at: Span, text: str) -> Entry:
    return Entry(text=text, path=at.source.path, line=at.line)
