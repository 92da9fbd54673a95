"""Comments that switch findings off: `<!-- asymmetry-ignore RULE: reason -->`."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from ..checks import catalog
from ..checks.engine import Result, is_selected
from ..checks.team import all_rule_ids
from ..flow.analysis import Analysis
from ..load.did_you_mean import did_you_mean
from ..model import Entry, Suppressed
from ..read.facts import Fact
from ..read.suppressions import Suppression

_FORM = "`<!-- asymmetry-ignore RULE: reason -->`"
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


def apply_suppressions(analysis: Analysis, results: Sequence[Result]) -> SuppressionResult:
    """The kept and the suppressed results, with a note for each faulty or unused comment."""
    if not analysis.overview.suppressions:
        return SuppressionResult(list(results), [], [])
    known = all_rule_ids(analysis.settings.rule_folders)
    faults = {comment: _fault(comment, known) for comment in analysis.overview.suppressions}
    notes = [comment.at.entry(fault) for comment, fault in faults.items() if fault]
    comments = [comment for comment, fault in faults.items() if not fault]
    running = [rule for rule in known if is_selected(rule, analysis.settings)]
    matched, used = _match(analysis, results, comments)
    for comment, name in ((c, name) for c in comments for name in c.rules):
        if (comment, name) in used or not any(catalog.matches(rule, (name,)) for rule in running):
            continue
        alike = _alike(results, comment, name)
        if len(alike) == 1 and alike[0] not in matched:
            matched[alike[0]] = comment
            used.add((comment, name))
        else:
            notes.append(comment.at.entry(f"unused suppression: no `{name}` finding here"))
    kept = [result for index, result in enumerate(results) if index not in matched]
    suppressed = [
        Suppressed(finding=results[index].finding, reason=comment.reason)
        for index, comment in sorted(matched.items())
        if not results[index].hit.unless_flags
    ]
    return SuppressionResult(kept, suppressed, notes)


def _fault(comment: Suppression, known: list[str]) -> str | None:
    if not comment.rules:
        return f"this suppression is not understood; write {_FORM}"
    useless = "this suppression has no effect"
    if not comment.reason:
        return f"{useless}: it gives no reason; write {_FORM}"
    for name in comment.rules:
        if not any(catalog.matches(rule, (name,)) for rule in known):
            return f"{useless}: there is no rule `{name[:80]}`{did_you_mean(name, known)}"
    return None


def _match(
    analysis: Analysis, results: Sequence[Result], comments: list[Suppression]
) -> tuple[dict[int, Suppression], set[tuple[Suppression, str]]]:
    """The narrowest comment for each result, and the names in each comment that were used.

    A comment counts at a result's own place, or at a step that led to it.
    """
    places: dict[tuple[str, str], list[tuple[int, int]]] = {}
    names = {name for comment in comments for name in comment.rules}
    for index, (hit, finding) in enumerate(results):
        trail = analysis.trail(hit.where) if isinstance(hit.where, Fact) else [hit]
        for name in (name for name in names if catalog.matches(finding.rule, (name,))):
            for link in trail:
                places.setdefault((link.at.source.path, name), []).append((link.at.start, index))
    for starts in places.values():
        starts.sort()

    matched: dict[int, Suppression] = {}
    used = set()
    for comment in sorted(comments, key=lambda c: c.covers.end - c.covers.start):
        for name in comment.rules:
            starts = places.get((comment.at.source.path, name), [])
            first = bisect_left(starts, (comment.covers.start, 0))
            last = bisect_left(starts, (comment.covers.end, 0))
            for _, index in starts[first:last]:
                matched.setdefault(index, comment)
                used.add((comment, name))
            del starts[first:last]
    return matched, used


def _alike(results: Sequence[Result], comment: Suppression, name: str) -> list[int]:
    """The results in a comment's block whose rule is like the one that it names."""
    group = next((group for group in _ALIKE if name in group and not comment.is_wide), ())
    return [
        index
        for index, (hit, finding) in enumerate(results if group else ())
        if finding.rule in group and comment.covers.contains(hit.at)
    ]
