"""The two invocation profiles: one run as a person meets it, and as an agent does."""

import tomllib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from ..checks import catalog
from ..checks.engine import Result
from ..flow.analysis import Analysis
from ..load.source import Span
from ..model import AgentProfile, Entry, Finding, HumanProfile
from ..read.prose.facts import Consumer, Handles, Shapes
from ..read.prose.passage import shorten
from .profiles_needs import inputs_of, variables_of
from .walk import AgentWalk

_LONGEST_LIST = 8
_AGENT_LISTS = {"input": "inputs", "context": "context_lacking", "output": "output"}
# The facts tell these better than the findings do.
_TOLD_BY_FACTS = (
    "input/argument",
    "input/implicit",
    "output/no-contract",
    "silent/no-failure-path",
)


class _Lists:
    """One profile's lists. What is added first survives when a list is too long."""

    def __init__(self, skill_path: str) -> None:
        self._skill_path = skill_path
        self._lists: dict[str, dict[str, Entry]] = defaultdict(dict)
        self._places: set[tuple[str, str, int]] = set()

    def add(self, name: str, text: str, at: Span) -> None:
        self._places.add((name, at.source.path, at.line))
        self._lists[name].setdefault(text, _entry(text, at))

    def add_if_unsaid(self, name: str, text: str, at: Span) -> None:
        if (name, at.source.path, at.line) not in self._places:
            self.add(name, text, at)

    def __getitem__(self, name: str) -> list[Entry]:
        entries = list(self._lists[name].values())
        shown = len(entries) if len(entries) <= _LONGEST_LIST else _LONGEST_LIST - 1
        kept, rest = (sorted(part, key=self._place) for part in (entries[:shown], entries[shown:]))
        return kept + [e.model_copy(update={"text": f"and {len(rest)} more"}) for e in rest[:1]]

    def _place(self, entry: Entry) -> tuple[bool, str, int]:
        return entry.path != self._skill_path, entry.path, entry.line


def profiles(
    analysis: Analysis, results: Sequence[Result], walk: AgentWalk
) -> tuple[HumanProfile, AgentProfile]:
    """`results` includes the findings that an opt-in flag removes: a person still meets them."""
    human, agent = _Lists(analysis.skill.source.path), _Lists(analysis.skill.source.path)
    _add_inputs(analysis, human, agent)
    for result in sorted(
        results, key=lambda r: (r.finding.severity != "critical", not r.finding.always)
    ):
        _add_finding(result, analysis.skill.name, human, agent)
    _add_checked(analysis, human, agent)
    _add_output(analysis, human, agent)
    shapes = analysis.facts(Shapes)
    drifts = any(f.category == "output" and f.severity != "info" for _, f in results)
    return HumanProfile(
        inputs=human["inputs"],
        context=human["context"],
        errors_caught=human["errors_caught"],
        readers=human["readers"],
    ), AgentProfile(
        inputs=agent["inputs"],
        context_lacking=agent["context_lacking"],
        unrecoverable_errors=agent["unrecoverable_errors"],
        output=agent["output"],
        structured_output=bool(shapes),
        parseable_output=not drifts and any(shape.form in ("json", "line") for shape in shapes),
        first_stop=_first_stop(walk),
        unreached_phases=_unreached_phases(walk),
    )


def _add_inputs(analysis: Analysis, human: _Lists, agent: _Lists) -> None:
    for item in analysis.result_of(inputs_of):
        human.add("inputs", item.name + ("" if item.required else ", if they wish"), item.at)
        if item.unhandled:
            state = "required, with no default and no error if it is missing"
        else:
            state = "required" if item.required else "optional"
            state += f'; "{item.without.subject}"' if item.without else ""
        agent.add("inputs", f"{item.name}: {state}", item.at)


def _add_finding(result: Result, skill: str, human: _Lists, agent: _Lists) -> None:
    hit, finding = result
    if finding.rule in _TOLD_BY_FACTS:
        return
    wording = _wording_of(finding.rule)
    fields = {"subject": hit.subject, "skill": skill, "when": _when(finding), **hit.fields}
    if "human" in wording:
        human.add(wording["human"][0], catalog.fill(wording["human"][1], fields), hit.at)
    if hit.unless_flags:
        agent.add("inputs", f"`{hit.unless_flags[0]}`, to run without asking", hit.at)
    elif "agent" in wording:
        agent.add(wording["agent"][0], catalog.fill(wording["agent"][1], fields), hit.at)
    else:
        agent.add(
            _AGENT_LISTS.get(finding.category, "unrecoverable_errors"), finding.message, hit.at
        )


def _when(finding: Finding) -> str:
    return ", on some runs" if finding.condition else ""


def _wording_of(rule: str) -> Mapping[str, list[str]]:
    return _wordings().get(rule) or _wordings().get(rule.rpartition("-")[0], {})


@cache
def _wordings() -> Mapping[str, Mapping[str, list[str]]]:
    return tomllib.loads(files("asymmetry.rules").joinpath("profiles.toml").read_text("utf-8"))


def _add_checked(analysis: Analysis, human: _Lists, agent: _Lists) -> None:
    for variable in analysis.result_of(variables_of):
        if variable.checked:
            human.add("context", f"`{variable.name}`, set in their shell", variable.at)
            agent.add(
                "context_lacking", f"`{variable.name}`, which the skill checks for", variable.at
            )
    for fact in analysis.facts(Handles):
        if fact.failure and fact.outcome in ("stop", "report"):
            human.add_if_unsaid("errors_caught", f'is told by the skill: "{fact.subject}"', fact.at)
        if fact.outcome == "stop" and fact.reported and not fact.about_input:
            agent.add_if_unsaid("unrecoverable_errors", f'a stated stop: "{fact.subject}"', fact.at)


def _add_output(analysis: Analysis, human: _Lists, agent: _Lists) -> None:
    for consumer in analysis.facts(Consumer):
        if consumer.reads:
            human.add("readers", f'a program or another skill: "{consumer.subject}"', consumer.at)
    for shape in analysis.facts(Shapes)[:4]:
        named = shape.subject.startswith(("a ", "the "))
        agent.add("output", shape.subject if named else f'"{shape.subject}"', shape.at)


def _first_stop(walk: AgentWalk) -> Entry | None:
    """The first stop that every run meets, or else the first that any does."""
    if not walk.blockers:
        return None
    hit, finding = min(walk.blockers, key=lambda result: not result.finding.always)
    place = f' in "{shorten(finding.phase, 50)}"' if finding.phase else ""
    runs = "every run" if finding.always else "some runs"
    return _entry(f"{runs}{place}: {finding.message}", hit.at)


def _unreached_phases(walk: AgentWalk) -> list[Entry]:
    return [
        _entry(shorten(phase.section.title, 60), phase.section.at)
        for phase in walk.analysis.flow.phases
        if phase.section.title and phase.steps and phase.id not in walk.reached
    ]


def _entry(text: str, at: Span) -> Entry:
    return Entry(text=text, path=at.source.path, line=at.line)
