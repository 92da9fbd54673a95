"""Makes the result say what was skipped, guessed, written or failed."""

import re
from collections.abc import Iterator

from ...read.document import Role
from ...read.prose.facts import Consumer, Handles
from .case import Case
from .draft import Draft, templates, words


def draft_results(case: Case) -> Iterator[Draft]:
    yield from _disclosures(case)
    # Where a program reads the result, its format is already fixed somewhere that we cannot see.
    is_read = any(fact.reads for fact in case.analysis.facts(Consumer))
    if not (is_read or case.report.reference_only or case.report.interactive_by_design):
        yield from _contract(case)


def _disclosures(case: Case) -> Iterator[Draft]:
    for fact, finding in case.found(Handles, "silent/fallback", "silent/guess"):
        block = fact.block
        # Where the author asks for silence, only the author can take that back.
        if fact.hushed or block.kind != "paragraph" or block.children or not fact.condition:
            continue
        if block.sentences[-1].at != fact.at or len(fact.at.text) > 200:
            continue
        cue = re.search(templates()["cues"][fact.outcome], fact.at.text)
        if cue and (edit := case.page_of(block).beside(block, words(f"result.{fact.outcome}"))):
            yield Draft(words(f"summary.{fact.outcome}"), [edit], [finding])


def _contract(case: Case) -> Iterator[Draft]:
    """A closing status, where the work is a file that is written and not the reply itself."""
    shape, failure = case.findings("output/no-contract"), case.findings("silent/no-failure-path")
    topics = {topic for section in case.analysis.document.sections for topic in section.topics}
    if not shape or "output" in topics or not _writes_a_file(case):
        return
    body = [words("result.lead-in"), words("result.template")]
    if failure and "failure" not in topics:
        body.append(words("result.failure"))
    edit = case.page.section(words("result.title"), body, case.page.behind_procedure())
    yield Draft(words("summary.contract"), [edit], shape)


def _writes_a_file(case: Case) -> bool:
    return any(
        re.match(templates()["cues"]["writes"], sentence.text[:300])
        for block in case.analysis.document.blocks
        if block.role is Role.INSTRUCTION and "procedure" in block.topics and not block.condition
        for sentence in block.sentences
    )
