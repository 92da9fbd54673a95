"""Makes the result say what was skipped, guessed, written or failed."""

import re
from collections.abc import Iterator

from ...read.code.facts import Command
from ...read.document import Role
from ...read.prose.facts import Consumer, Handles
from .case import Case
from .draft import Draft, templates, words

_FEWEST_COMMANDS = 2
_MOST_FILES = 3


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
    """A closing status, for a procedure whose work is in files and commands, not in its reply."""
    shape, failure = case.findings("output/no-contract"), case.findings("silent/no-failure-path")
    topics = {topic for section in case.analysis.document.sections for topic in section.topics}
    if not shape or not failure or not topics.isdisjoint(("output", "failure")):
        return
    files = _files_written(case)
    if len(files) > _MOST_FILES or not (files or _runs_commands(case)):
        return
    template = words("result.status")
    if files:
        template += "\n" + words("result.files", files=", ".join(files))
    body = [words("result.lead-in"), f"```text\n{template}\n```", words("result.failure")]
    edit = case.page.section(words("result.title"), body, case.page.behind_procedure())
    yield Draft(words("summary.contract"), [edit], [*shape, *failure])


def _files_written(case: Case) -> list[str]:
    sentences = (
        sentence
        for block in case.analysis.document.blocks
        if block.role is Role.INSTRUCTION and "procedure" in block.topics and not block.condition
        for sentence in block.sentences
    )
    found = (re.match(templates()["cues"]["writes"], s.text[:300]) for s in sentences)
    return list(dict.fromkeys(match[1] for match in found if match))


def _runs_commands(case: Case) -> bool:
    """Whether numbered steps that every run takes run commands."""
    analysis = case.analysis
    steps = {
        command.block
        for command in analysis.facts(Command)
        if command.snippet.step and "procedure" in command.block.topics
        if analysis.flow.numbers(analysis.anchor(command)) and analysis.reach(command).always
    }
    return len(steps) >= _FEWEST_COMMANDS
