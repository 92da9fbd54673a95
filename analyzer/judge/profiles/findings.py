"""Findings as each side meets them, in the words of `rules/profiles.toml`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from ...checks import catalog
from ...checks.engine import Result
from ...flow.analysis import Analysis
from ...read.facts import Fact
from ...read.prose.quoting import as_aside, is_quoted, quoted
from ...read.shorten import shorten
from ...tables import rule_table
from ..score import gravest_first
from .inputs import asked_words

_AGENT_LISTS = {"input": "inputs", "context": "context_lacking", "output": "output"}
# The facts tell these better than the findings do.
_TOLD_BY_FACTS = (
    "input/argument",
    "input/implicit",
    "output/no-contract",
    "silent/no-failure-path",
)
_MOST_NAMES = 6


class ProfileEntry(NamedTuple):
    list_name: str
    text: str
    result: Result


def as_entries(
    analysis: Analysis,
    results: Sequence[Result],
    side: Literal["human", "agent"],
    quoting: bool = True,
) -> Iterator[ProfileEntry]:
    """The findings as profile entries, gravest first. Without `quoting`, steps stand for quotes."""
    subjects: dict[str, list[str]] = defaultdict(list)
    for hit, finding in results:
        subjects[finding.rule].append(hit.fields.get("path", hit.subject))
    for result in sorted(
        results, key=lambda result: (gravest_first(result.finding), result.finding.line)
    ):
        finding = result.finding
        wording = _wording_of(finding.rule).get(side)
        if wording and "{all}" in wording[1]:
            if names := subjects.pop(finding.rule, None):
                yield ProfileEntry(
                    wording[0], wording[1].replace("{all}", code_list(names)), result
                )
        elif wording:
            is_shown = not (quoting or result.hit.unless_flags)
            template = _unquoted(wording[1], result) if is_shown else wording[1]
            yield ProfileEntry(wording[0], _fill(template, result, analysis), result)
        elif side == "agent" and finding.rule not in _TOLD_BY_FACTS:
            name = _AGENT_LISTS.get(finding.category, "unrecoverable_errors")
            yield ProfileEntry(name, finding.message, result)


def code_list(names: Sequence[str]) -> str:
    quoted = [f"`{name}`" for name in dict.fromkeys(names)]
    if len(quoted) > _MOST_NAMES:
        quoted[_MOST_NAMES - 1 :] = [f"{len(quoted) - _MOST_NAMES + 1} more"]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))


def _unquoted(template: str, result: Result) -> str:
    quotation = ": {subject}" if is_quoted(result.hit.subject) else ': "{subject}"'
    if quotation not in template:
        return template
    when = " (on some runs)" if result.finding.condition and "{when}" in template else ""
    return template.replace("{when}", "").replace(quotation, "{place}" + when)


def place_of(analysis: Analysis, result: Result) -> str:
    """Where a result is, as in ` at step 2` or ` in "Plan"`. Empty with no number or heading."""
    where = result.hit.where
    if not isinstance(where, Fact):
        return " before its first step"
    block = analysis.anchor(where)
    if block.section.level not in (-1, 1):
        return f" in {quoted(shorten(block.section.title, 50))}"
    number = next(filter(str.isdigit, analysis.flow.numbers(block)), None)
    return f" at step {number}" if number else ""


def _fill(template: str, result: Result, analysis: Analysis) -> str:
    subject = asked_words(result.hit)
    fields = {
        "subject": subject.replace('"', "'") if '"{subject}"' in template else subject,
        "skill": analysis.skill.name,
        "place": place_of(analysis, result),
        "when": as_aside(result.finding.condition, subject),
        **result.hit.fields,
    }
    # A rule that borrows the wording of a shorter id may lack one of its fields.
    if fields.keys() >= catalog.fields_of(template):
        return catalog.fill(template, fields)
    return result.finding.message


def _wording_of(rule: str) -> Mapping[str, list[str]]:
    wordings: Mapping[str, Mapping[str, list[str]]] = rule_table("profiles")
    return wordings.get(rule) or wordings.get(rule.rpartition("-")[0], {})
