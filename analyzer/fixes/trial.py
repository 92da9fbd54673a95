"""Analyses a skill as it would be after some edits, and compares the findings."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..load.frontmatter import read_frontmatter
from ..load.skill import Skill, Surroundings
from ..load.source import Source
from ..model import Edit, Finding, SkillReport
from ..read.markdown.unattended import LABEL
from .draft import words
from .edits import by_file, edited, in_order

Assess = Callable[[Skill], SkillReport]

LOUD_STOP = "interactive/unattended-stop"
_NEEDS_A_PERSON = ("interactive/approval", "interactive/handoff")


@dataclass(frozen=True)
class Trial:
    after: SkillReport
    removed: list[Finding]
    stopped: list[Finding]
    """Waits that every run meets, and that have become loud stops."""
    added: list[Finding]
    waved_through: list[Finding]
    """Approvals and hand-offs that every run met, and that no longer hold a run up at all."""


def try_edits(skill: Skill, before: SkillReport, edits: Sequence[Edit], assess: Assess) -> Trial:
    copy = _Edited(skill.surroundings, edits)
    source = copy.of(skill.source)
    after = assess(Skill(skill.name, source, read_frontmatter(source), copy))
    old = [(_key(f, f.line), f) for f in before.findings]
    new = [(_key(f, copy.old_line(f.path, f.line)), f) for f in after.findings]
    gone, fresh = _without(old, new), _without(new, old)
    waits = {key[:2] for key, finding in gone if finding.category == "interactive"}
    stops = {key[:2] for key, finding in fresh if finding.rule == LOUD_STOP} & waits
    removed = [finding for key, finding in gone if key[:2] not in stops]
    return Trial(
        after=after,
        removed=removed,
        stopped=[finding for key, finding in gone if key[:2] in stops],
        added=[f for key, f in fresh if not (f.rule == LOUD_STOP and key[:2] in stops)],
        waved_through=[
            f for f in removed if f.always and f.rule in _NEEDS_A_PERSON and not _opts_in(f, edits)
        ],
    )


def _opts_in(finding: Finding, edits: Sequence[Edit]) -> bool:
    """Whether the next edit below a finding lets a run go on only if the caller has seen to it."""
    below = in_order(e for e in edits if e.path == finding.path and e.line >= finding.line)
    lines = (" ".join(edit.new.split()) for edit in below)
    label = next(filter(None, map(LABEL.search, lines)), None)
    return bool(label and (label["code"] or words("line.done-ahead")[:-1] in label.string))


_Keyed = list[tuple[tuple[str, int, str, str], Finding]]


def _key(finding: Finding, line: int) -> tuple[str, int, str, str]:
    return finding.path, line, finding.rule, finding.severity


def _without(these: _Keyed, those: _Keyed) -> _Keyed:
    spare, left = Counter(key for key, _ in those), []
    for key, finding in these:
        spare[key] -= 1
        if spare[key] < 0:
            left.append((key, finding))
    return left


class _Edited(Surroundings):
    """A skill's surroundings, with edited copies in place of some files."""

    def __init__(self, real: Surroundings, edits: Sequence[Edit]) -> None:
        self._real = real
        self.known = real.known
        self._edits = by_file(edits)
        self._copies: dict[str, Source] = {}
        self._originals: dict[str, Source] = {}

    def of(self, source: Source) -> Source:
        path = source.path
        if path in self._edits and path not in self._copies:
            self._copies[path] = Source(path, edited(source.text, self._edits[path]))
            self._originals[path] = source
        return self._copies.get(path, source)

    def old_line(self, path: str, line: int) -> int:
        """Where a line of the copy was in the original. A new line counts as its edit's."""
        for edit in self._edits.get(path, ()):
            grown = edit.new.count("\n") - edit.old.count("\n")
            if line > edit.line:
                line = max(edit.line, line - grown)
        return line

    def _original(self, source: Source) -> Source:
        return self._originals.get(source.path, source)

    def exists(self, path: str, origin: Source) -> bool:
        return self._real.exists(path, self._original(origin))

    def open(self, path: str, origin: Source) -> Source | None:
        found = self._real.open(path, self._original(origin))
        return found and self.of(found)

    def is_bundled(self, source: Source) -> bool:
        return self._real.is_bundled(self._original(source))

    def skill(self, name: str) -> Skill | None:
        return self._real.skill(name)
