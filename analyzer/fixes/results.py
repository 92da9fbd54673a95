"""Makes the result say what was skipped, guessed, written or failed."""

from collections.abc import Iterator

from ..flow.effects import effects_of
from ..read.document import Role
from ..read.prose.facts import Consumer, Handles, Shapes
from .context import DraftContext
from .draft import Draft, words

_MOST_PARTS = 6
_LONGEST_JOB = 8000
_LAST_BLOCKS = 4


def draft_results(context: DraftContext) -> Iterator[Draft]:
    yield from _disclosures(context)
    if not (context.report.reference_only or context.report.interactive_by_design):
        yield from list(_closing_status(context)) or _failure_path(context)


def _disclosures(context: DraftContext) -> Iterator[Draft]:
    for fact, finding in context.found(Handles, "silent/fallback", "silent/guess"):
        block = fact.block
        # Where the author asks for silence, only the author can take that back.
        if fact.concealed or block.kind != "paragraph" or block.children or not fact.condition:
            continue
        if block.sentences[-1].at != fact.at or len(fact.at.text) > 200:
            continue
        if edit := context.page_of(block).beside(block, words(f"result.{fact.outcome}")):
            yield Draft(words(f"summary.{fact.outcome}"), [edit], [finding])


def _closing_status(context: DraftContext) -> Iterator[Draft]:
    """Drafts a closing status for a short job with no reply that writes a file or is scheduled."""
    shape, failure = (
        context.findings("output/no-contract"),
        context.findings("silent/no-failure-path"),
    )
    consumers, topics = context.analysis.facts(Consumer), _topics(context)
    # Where a program reads the result, its format is already fixed somewhere that we cannot see.
    if not shape or any(fact.reads for fact in consumers) or _has_an_ending(context):
        return
    if _ends_in_a_file(context):
        template = words("result.with-files")
    elif any(fact.block.role is Role.TRIGGER for fact in consumers):
        template = words("result.with-summary")
    else:
        return
    body = [words("result.lead-in"), template]
    if failure and "failure" not in topics:
        body.append(words("result.failure"))
    edit = context.page.section(words("result.title"), body, context.page.behind_procedure())
    yield Draft(words("summary.contract"), [edit], shape)


def _failure_path(context: DraftContext) -> Iterator[Draft]:
    """Drafts an "On failure" section, if a program starts or reads a skill with no JSON reply."""
    analysis, failure = context.analysis, context.findings("silent/no-failure-path")
    is_json = any(shape.form == "json" for shape in analysis.facts(Shapes))
    is_meant = any(
        fact.reads or fact.block.role is Role.TRIGGER for fact in analysis.facts(Consumer)
    )
    is_handbook = (
        len(context.page.parts) > _MOST_PARTS or len(context.page.source.text) > _LONGEST_JOB
    )
    if failure and is_meant and not (is_json or is_handbook or "failure" in _topics(context)):
        before = context.page.behind_procedure()
        edit = context.page.section(words("result.error-title"), [words("result.error")], before)
        yield Draft(words("summary.failure"), [edit], failure)


def _topics(context: DraftContext) -> set[str]:
    return {topic for section in context.analysis.document.sections for topic in section.topics}


def _has_an_ending(context: DraftContext) -> bool:
    """Whether the skill may say what to reply. In a long one, we could well have missed it."""
    is_long = len(context.page.parts) > _MOST_PARTS
    return is_long or "output" in _topics(context) or context.analysis.overview.may_speak_of_a_reply


def _ends_in_a_file(context: DraftContext) -> bool:
    blocks = context.analysis.document.blocks
    steps = [b for b in blocks if b.role is Role.INSTRUCTION and "procedure" in b.topics]
    last = {block for block in steps[-_LAST_BLOCKS:] if not block.conditional}
    effects = context.analysis.result_of(effects_of)
    return any(
        change.kind == "writes" and change.path and change.block in last for change in effects
    )
