"""Has a skill stop loudly when an input, a login or a service is missing."""

from collections.abc import Iterator

from ..read.facts import UsesFile
from ..read.prose.assumptions import is_in_a_file, is_without_alternative, speaks_of
from ..read.prose.facts import Asks, Assumes, Guard, Handles, Needs
from .context import DraftContext
from .draft import Draft, joined, templates, words
from .questions import QUESTION_RULES, draft_branches

_OPENING_PARTS = 2


def draft_preconditions(context: DraftContext) -> Iterator[Draft]:
    yield from _arguments(context)
    yield from _listed_inputs(context)
    yield from _logins(context)
    yield from _script_folder(context)


def _arguments(context: DraftContext) -> Iterator[Draft]:
    found = list(context.found(Needs, "input/argument"))
    hint = context.analysis.overview.usage.hint
    # What an optional argument falls back on is for the author to say.
    if not found or hint.startswith("[") or any(need.may_be_left_out for need, _ in found):
        return
    names = [need.name for need, _ in found]
    if all(name.startswith("$ARGUMENTS") for name in names):
        usage = f"/{context.report.name} {hint}"
        has_usage = hint.startswith("<") and "`" not in usage
        text = words("check.usage", usage=usage) if has_usage else words("check.arguments")
    else:
        named = joined([f"`{name.strip('${}')}`" for name in names], "or")
        may_ask = not any(guard.general for guard in context.analysis.facts(Guard))
        way = "unasked" if not may_ask else "file" if names == ["${file}"] else "input"
        text = words(f"check.{way}", names=named)
    block = found[0][0].block
    page = context.page_of(block)
    if block.kind == "code" and block.language not in ("", "text", "bash", "sh"):
        return  # A blank in a template may be meant to stay blank.
    stands_alone = block.text.rstrip("*`\"' ").endswith(("$ARGUMENTS", "}"))
    if block.marker and not block.number:
        edit = page.after_list(block, text)
    else:
        edit = page.after(block, text) if stands_alone else page.beside(block, text)
    if edit:
        yield Draft(words("summary.input"), [edit], [finding for _, finding in found])


def _listed_inputs(context: DraftContext) -> Iterator[Draft]:
    """The drafts that add a check after the list under "Inputs", if nothing asks for them."""
    for need, finding in context.found(Needs, "input/implicit"):
        block = need.block
        is_list = block.marker and "inputs" in block.section.topics
        is_asked = any(not ask.doubtful for ask in context.analysis.facts(Asks))
        if is_list and not need.choice and not is_asked:
            edit = context.page_of(block).after_list(block, words("check.listed"))
            if edit:
                yield Draft(words("summary.input"), [edit], [finding])


def _logins(context: DraftContext) -> Iterator[Draft]:
    hangs = any(finding.always for finding in context.findings(*QUESTION_RULES))
    if hangs and not any(draft_branches(context)):
        return  # a check is beside the point while every run hangs
    found = context.found(Assumes, "context/credential", "context/credential-service")
    general = ((fact, finding) for fact, finding in found if _is_for_the_whole(context, fact))
    needed = ((fact, finding) for fact, finding in general if not _does_without(context, fact))
    tested = [(fact, finding, test) for fact, finding in needed if (test := _test_for(fact))]
    if tested:
        block = tested[-1][0].block
        page = context.page_of(block)
        text = words("check.first", tests=" and that ".join(test for _, _, test in tested))
        if block.marker or block.kind == "row":
            edit = page.after_list(block, text)
        else:
            edit = (page.after if len(block.sentences) > 1 else page.beside)(block, text)
        if edit:
            yield Draft(words("summary.login"), [edit], [finding for _, finding, _ in tested])


def _is_for_the_whole(context: DraftContext, fact: Assumes) -> bool:
    """Whether the whole skill needs a prerequisite, and not one command far down the page."""
    above = sum(part.at.start < fact.at.start for part in context.page.parts)
    return above <= _OPENING_PARTS or "prerequisites" in fact.block.topics


def _does_without(context: DraftContext, fact: Assumes) -> bool:
    """Whether the skill says what to use when it cannot have the thing."""
    ways_on = (f for f in context.analysis.facts(Handles) if f.outcome in ("substitute", "skip"))
    return any(way.words & {"api", "mcp", *fact.owners} for way in ways_on)


def _test_for(fact: Assumes) -> str | None:
    """The words that test for a prerequisite, if the skill plainly cannot do without it."""
    if not is_without_alternative(fact):
        return None
    if fact.kind == "service":
        return words("check.service", name=fact.name) if fact.is_named and fact.listed else None
    if fact.variable:
        return None if is_in_a_file(fact) else words("check.variable", name=fact.name)
    for tool, command in templates()["login-tests"].items():
        if speaks_of(fact, tool):
            return words("check.login", command=command)
    return None


def _script_folder(context: DraftContext) -> Iterator[Draft]:
    for use, finding in context.found(UsesFile, "context/relative-script"):
        if use.at.source is context.analysis.skill.source:
            text = words("check.script-folder", path=use.path)
            if edit := context.page.beside(use.block, text):
                yield Draft(words("summary.script-folder", subject=use.path), [edit], [finding])
