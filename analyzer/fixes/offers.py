"""The fixes of many skills as one patch, where skills may share files."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from ..load.decode import read_source
from ..model import Decision, Edit, Fix, SkillReport, Suggestions
from .draft import words
from .edits import overlap
from .engine import objection
from .patch import why_no_diff
from .trial import Trial

Retry = Callable[[SkillReport, Sequence[Edit]], Trial]
"""Analyses a reported skill again, with some edits."""


@dataclass(eq=False)
class Offer:
    """One skill, with the fixes that hold beside those of the others."""

    skill: SkillReport
    no_diff: str | None = None
    files: dict[str, str] = field(default_factory=dict)
    """The files that it reads: each real path, and the path that its report uses."""

    @property
    def fixes(self) -> list[Fix]:
        return self.skill.suggestions.fixes if self.skill.suggestions else []

    @property
    def decisions(self) -> list[Decision]:
        return self.skill.suggestions.decisions if self.skill.suggestions else []

    @property
    def edits(self) -> list[Edit]:
        return [edit for fix in self.fixes for edit in fix.edits]


def make_offer(skill: SkillReport, not_on_disk: str | None) -> Offer:
    offer = Offer(skill, not_on_disk)
    if not_on_disk is None:
        offer.files = {os.path.realpath(path): path for path in (skill.path, *skill.files)}
        for path in dict.fromkeys(edit.path for edit in offer.edits):
            if reason := why_no_diff(read_source(path)):
                offer.no_diff = f"{path} cannot be patched, as {reason}"
    return offer


def reconcile(offers: Sequence[Offer], retry: Retry) -> None:
    """Withdraws each edit to a shared file that harms another skill, and rescores the skills."""
    patched = [offer for offer in offers if offer.no_diff is None]
    readers: dict[str, list[Offer]] = {}
    for offer in patched:
        for real in offer.files:
            readers.setdefault(real, []).append(offer)
    accepted: dict[str, list[Edit]] = {real: [] for real in readers}
    touched: set[Offer] = set()
    for offer in patched:
        for fix in offer.fixes:
            edits = [_at(edit, os.path.realpath(edit.path)) for edit in fix.edits]
            fresh = [edit for edit in edits if edit not in accepted[edit.path]]
            others = dict.fromkeys(o for e in fresh for o in readers[e.path] if o is not offer)
            sharing = [*others, offer] if others else []
            touched.update(sharing)
            if harmed := next((o for o in sharing if _harms(o, accepted, fresh, retry)), None):
                _withdraw(offer, fix, words("withheld.shared", skill=harmed.skill.name))
            else:
                for edit in fresh:
                    accepted[edit.path].append(edit)
    for offer in touched:
        _predict(offer, retry(offer.skill, list(_seen_by(offer, accepted, []))))


def _at(edit: Edit, path: str) -> Edit:
    return edit.model_copy(update={"path": path})


def _seen_by(offer: Offer, accepted: dict[str, list[Edit]], more: list[Edit]) -> Iterator[Edit]:
    """The accepted and further edits to a skill's files, under the paths that its report uses."""
    for real, shown in offer.files.items():
        edits = [*accepted[real], *(edit for edit in more if edit.path == real)]
        yield from (_at(edit, shown) for edit in edits)


def _harms(offer: Offer, accepted: dict[str, list[Edit]], more: list[Edit], retry: Retry) -> bool:
    edits = list(_seen_by(offer, accepted, more))
    return overlap(edits) or objection(offer.skill, retry(offer.skill, edits)) is not None


def _withdraw(offer: Offer, fix: Fix, reason: str) -> None:
    left = [Decision(fingerprint=each, reason=reason) for each in (*fix.removes, *fix.stops)]
    decisions = {decision.fingerprint: decision for decision in (*offer.decisions, *left)}
    fixes = [other for other in offer.fixes if other is not fix]
    _update(offer, fixes=fixes, decisions=list(decisions.values()))


def _predict(offer: Offer, trial: Trial) -> None:
    gone = {finding.fingerprint for finding in trial.removed}
    _update(
        offer,
        score_after=trial.after.score,
        verdict_after=trial.after.verdict,
        mode_after=trial.after.mode,
        decisions=[decision for decision in offer.decisions if decision.fingerprint not in gone],
    )


def _update(offer: Offer, **fields: object) -> None:
    old: Suggestions | None = offer.skill.suggestions
    new = old and old.model_copy(update=fields)
    offer.skill = offer.skill.model_copy(update={"suggestions": new})
