"""What the drafters work from: one skill's findings, each with the fact behind it."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from ..checks.engine import Result
from ..flow.analysis import Analysis
from ..model import Finding, SkillReport
from ..read.document import Block
from ..read.facts import Fact
from .page_editor import PageEditor

F = TypeVar("F", bound=Fact)


class DraftContext:
    def __init__(self, analysis: Analysis, results: Sequence[Result], report: SkillReport) -> None:
        self.analysis = analysis
        self.report = report
        reported = {finding.fingerprint for finding in report.findings}
        self._results = [r for r in results if r.finding.fingerprint in reported]
        self._pages = {d.source: PageEditor(d) for d in analysis.gathered.documents}
        self.page = self._pages[analysis.skill.source]

    def found(self, kind: type[F], *rules: str) -> Iterator[tuple[F, Finding]]:
        """The findings of some rules, with their facts. Doubtful ones are left out."""
        for hit, finding in self._results:
            is_wanted = finding.rule in rules and not hit.doubtful
            if is_wanted and isinstance(hit.where, kind) and self._is_in_body(hit.where):
                yield hit.where, finding

    def findings(self, *rules: str) -> list[Finding]:
        return [finding for finding in self.report.findings if finding.rule in rules]

    def _is_in_body(self, fact: Fact) -> bool:
        """Whether a fact is outside the frontmatter, which is never edited."""
        skill = self.analysis.skill
        return fact.at.source is not skill.source or fact.at.line >= skill.frontmatter.body_line

    def page_of(self, block: Block) -> PageEditor:
        return self._pages[block.at.source]
