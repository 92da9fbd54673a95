"""Edits to code: a safe flag, a test for a variable, a failure that is no longer hidden."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

from ..load.source import Span
from ..model import Edit, Finding
from ..read.code import powershell
from ..read.code.facts import (
    CodeFact,
    Command,
    ReadsBranchName,
    Stalls,
    Substitution,
    Swallows,
    UsesVariable,
)
from ..read.code.syntax import Call
from ..read.code.vocabulary import is_a
from ..read.document import Snippet
from .context import DraftContext
from .draft import Draft, inserting, joined, replacing, words

C = TypeVar("C", bound=CodeFact)

_STALLS = ("interactive/command", "interactive/command-stdin", "interactive/command-server")
_SWALLOWS = ("silent/swallow", "silent/swallow-errors", "silent/swallow-pipe")
_BRANCH_NAME = r"git (?:branch --show-current|rev-parse --abbrev-ref HEAD)"
_EXITS = {
    "shell": [(r"\bexit(?: 0)?$", "exit 1")],
    "python": [(r"\bexit\(0?\)$", "exit(1)"), (r"\breturn(?: 0| None)?$", "raise SystemExit(1)")],
}
_MOST_PLACES = 30  # Each edit searches its script, so their number must not grow with it.
_FEW_PARTS = 3
_SETS = r"(?m)^[ \t]*set -[a-z]*e"


def draft_commands(context: DraftContext) -> Iterator[Draft]:
    code = _Code(context)
    yield from _each(context, Stalls, _STALLS, lambda fact: fact.name, _safe_flag)
    yield from _each(context, Swallows, _SWALLOWS, lambda f: (f.how, f.subject), code.unswallowed)
    yield from _each(context, Swallows, ("silent/swallow-exit-zero",), id, _failing_exit)
    yield from _each(context, ReadsBranchName, ("context/detached-head",), type, _strict_branch)
    yield from _variable_tests(context, code)
    yield from _escapes(context)


def _each(
    context: DraftContext,
    kind: type[C],
    rules: tuple[str, ...],
    subject: Callable[[C], object],
    mend: Callable[[C], list[Edit]],
) -> Iterator[Draft]:
    """One draft for each finding, which mends every place that has the finding's subject."""
    alike: dict[object, list[C]] = {}
    for fact in context.analysis.facts(kind):
        alike.setdefault(subject(fact), []).append(fact)
    for fact, finding in islice(context.found(kind, *rules), _MOST_PLACES):
        places = alike[subject(fact)][:_MOST_PLACES] if mend(fact) else []
        if edits := [edit for same in places for edit in mend(same)]:
            name = finding.rule.partition("/")[2]
            added = edits[0].new.strip()
            summary = words(f"summary.{name}", subject=finding.subject, added=added)
            yield Draft(summary, edits, [finding])


def _safe_flag(stall: Stalls) -> list[Edit]:
    edit = stall.edit
    if edit is None or edit.destructive:
        return []
    # In "open it with `gh pr create`" the agent is left to choose the arguments.
    if stall.snippet.origin == "inline" and stall.entry.needs == "answer":
        is_bare = stall.snippet.text.strip() == stall.name
        if is_bare and stall.name.startswith("gh "):
            return []
    # `git commit --amend --no-edit`, as people write it.
    following = re.match(r" (--[\w-]+)(?![^\s`])", stall.at.source.text[edit.offset : stall.at.end])
    offset = edit.offset + (
        following.end() if following and following[1] in stall.entry.when else 0
    )
    return [inserting(stall.at.source, offset, edit.text)]


def _failing_exit(fact: Swallows) -> list[Edit]:
    for pattern, failing in _EXITS.get(fact.snippet.language, ()):
        if found := re.search(pattern, fact.at.text):
            return [replacing(fact.at.part(*found.span()), failing)]
    return []


def _strict_branch(fact: ReadsBranchName) -> list[Edit]:
    found = re.match(_BRANCH_NAME, fact.at.text)
    if not found or fact.snippet.origin == "load-time":  # There, a failure aborts the skill.
        return []
    return [replacing(fact.at.part(*found.span()), "git symbolic-ref --short HEAD")]


def _escapes(context: DraftContext) -> Iterator[Draft]:
    """A draft that respells `$1` as `${1}`, or `$(1)` in awk, so that no host replaces it."""
    findings = [finding for _, finding in context.found(Substitution, "input/positional-clash")]
    tokens = {finding.subject for finding in findings}
    edits = [
        replacing(use.at, f"$({use.token[1:]})" if "awk" in use.owner else f"${{{use.token[1:]}}}")
        for use in context.analysis.facts(Substitution)
        if use.owner and use.token in tokens and use.at.source is context.analysis.skill.source
    ]
    if edits:
        yield Draft(words("summary.positional-clash"), edits, findings)


def _variable_tests(context: DraftContext, code: "_Code") -> Iterator[Draft]:
    """The drafts that add a test for a command's variables on the line before it."""
    found = context.found(UsesVariable, "context/credential-variable")
    places: dict[Edit, list[Finding]] = {}
    for use, finding in islice(found, _MOST_PLACES):
        is_everywhere = len(finding.related) > 1  # a test before one use would look arbitrary
        if _is_run(context, use) and not is_everywhere and (place := code.line_before(use, ":")):
            places.setdefault(place, []).append(finding)
    for place, findings in places.items():
        tests = "".join(" " + words("code.test-variable", name=f.subject) for f in findings)
        edit = place.model_copy(update={"new": f"{place.new.rstrip()}{tests}\n"})
        names = joined([f"`{finding.subject}`" for finding in findings])
        yield Draft(words("summary.variable", subject=names), [edit], findings)


def _is_run(context: DraftContext, use: UsesVariable) -> bool:
    """Whether a run uses the command, as opposed to its being one of many in a handbook."""
    if use.snippet.origin == "script" or len(context.page.parts) <= _FEW_PARTS:
        return use.snippet.step
    return use.snippet.step and ("procedure" in use.block.topics)


class _Code:
    """A skill's shell commands, by where they stand."""

    def __init__(self, context: DraftContext) -> None:
        self._calls: dict[Snippet, list[Call]] = {}
        self._call_at: dict[Span, Call] = {}
        self._first_pipe: dict[Snippet, Swallows] = {}
        for fact in context.analysis.facts(Swallows):
            if fact.how == "pipe":
                self._first_pipe.setdefault(fact.snippet, fact)
        for command in context.analysis.facts(Command):
            self._calls.setdefault(command.snippet, []).append(command.call)
            self._call_at[command.at] = command.call

    def line_before(self, fact: CodeFact, line: str) -> Edit | None:
        """An edit that adds a line before a fact's statement, if that starts its own line."""
        snippet = fact.snippet
        if snippet.language != "shell" or snippet.origin not in ("fence", "script"):
            return None
        if re.search(r"(?m)^ {0,8}(?:winget|choco|scoop) ", snippet.text):  # Not a POSIX shell.
            return None
        if snippet.block.language in powershell.LANGUAGES:
            return None
        offset = fact.at.start - snippet.at.start
        spans = (call.place.statement for call in self._calls.get(snippet, ()))
        start = min((start for start, end in spans if start <= offset < end), default=None)
        if start is None:
            return None
        source = snippet.at.source
        number = source.line_at(snippet.at.start + start)
        lead = source.text[source.line_starts[number - 1] : snippet.at.start + start]
        above = source.lines[number - 2].rstrip() if number > 1 else ""
        is_own_line = re.fullmatch(r"""(\s*)(?:(?:export |local )?\w+="?\$\()?""", lead)
        if not is_own_line or above.endswith(("\\", "|", "&&", "(")):
            return None
        # A comment stays with the command that it describes.
        first = snippet.at.line + snippet.text.startswith("#!")
        while number > first and source.lines[number - 2].lstrip().startswith("#"):
            number -= 1
        return inserting(source, source.line_starts[number - 1], f"{is_own_line[1]}{line}\n")

    def unswallowed(self, fact: Swallows) -> list[Edit]:
        call = self._call_at.get(fact.at)
        if call is None or fact.doubtful or fact.snippet.language != "shell":
            return []
        if fact.how == "pipe":
            return self._pipefail(fact, call)
        # For a search, finding nothing is no failure, and its complaints are noise.
        is_strict = re.search(_SETS, fact.snippet.text)
        is_scan = is_strict and call.program == "find" and not call.place.piped_to
        if not is_scan and (is_a(call, "probes") or call.program in ("find", "grep", "rg")):
            return []
        statement = fact.snippet.at.part(call.start, len(fact.snippet.text))
        line = statement.part(0, call.end - call.start + 200).text
        line = line[: line.find("\n", call.end - call.start) % (len(line) + 1)]
        hidden = re.search(r" 2> ?/dev/null", line)
        edits = [replacing(statement.part(*hidden.span()), "")] if hidden else []
        if fact.how == "errors":
            return edits
        fallback = re.search(r" *\|\| *" + re.escape(call.place.fallback), line)
        if fallback is None:
            return []
        is_alone = fact.snippet.origin != "script" and len(self._calls[fact.snippet]) <= 2
        if is_alone or is_strict:
            loud = ""
        elif call.place.captured is None and not call.place.loop:
            loud = " || exit 1"
        else:
            return []
        return [*edits, replacing(statement.part(*fallback.span()), loud)]

    def _pipefail(self, fact: Swallows, call: Call) -> list[Edit]:
        snippet = fact.snippet
        # `head` ends a pipeline early, and `grep` may match nothing: both would count as failures.
        readers = (other.place.piped_to for other in self._calls[snippet])
        if any(reader.startswith(("head", "grep")) for reader in readers):
            return []
        if snippet.origin == "script" and not re.match(r"#!.*\b(?:ba|z)sh", snippet.text):
            return []
        if snippet.origin == "inline":
            return [inserting(snippet.at.source, snippet.at.start, "set -o pipefail; ")]
        edit = self.line_before(self._first_pipe[snippet], "set -o pipefail")
        return [edit] if edit else []
