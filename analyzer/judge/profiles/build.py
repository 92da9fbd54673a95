"""The two invocation profiles: one run as a person meets it, and as an agent does."""

from collections import defaultdict
from collections.abc import Sequence

from ...checks.engine import Result
from ...flow.analysis import Analysis
from ...flow.effects import effects_of
from ...flow.graph import START
from ...flow.needs import logins_of, programs_of
from ...flow.variables import variables_of
from ...load.source import Span
from ...model import AgentProfile, Entry, HumanProfile
from ...read.facts import Fact
from ...read.prose.facts import Absence, Assumes, Consumer, Handles, Shapes
from ...read.prose.quoting import in_full, quoted
from ...read.shorten import shorten
from ..purpose import is_reference_material
from ..walk import AgentWalk
from .findings import as_entries, code_list, place_of
from .inputs import flag_place, inputs_of, mode_flags
from .output import is_parseable, shapes_of

_LONGEST_LIST = 8
_PERSON = {"interactive": "responds", "input": "supplies it"}
_DOCUMENT = (".md", ".html", ".pdf", ".csv", ".txt")


class _Lists:
    """One profile's lists. What is added first survives when a list is too long."""

    def __init__(self, skill_path: str) -> None:
        self._skill_path = skill_path
        self._lists: dict[str, dict[tuple[str, int], Entry]] = defaultdict(dict)
        self._places: set[tuple[str, str, int]] = set()

    def add(self, name: str, text: str, at: Span, repeat: bool = False) -> None:
        """Adds an entry once. With `repeat`, the same words at another line are added again."""
        self._places.add((name, at.source.path, at.line))
        self._lists[name].setdefault((text, repeat and at.line), at.entry(text))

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
    """The two profiles. `results` includes those that a flag removes: a person meets them."""
    human, agent = _Lists(analysis.skill.source.path), _Lists(analysis.skill.source.path)
    active = [result for result in results if not result.hit.unless_flags]
    _add_inputs(analysis, results, human, agent)
    for name, text, result in as_entries(analysis, results, "human", quoting=False):
        human.add(name, text, result.hit.at, repeat=True)
    for name, text, result in as_entries(analysis, active, "agent", quoting=False):
        agent.add(name, text, result.hit.at, repeat=True)
    # What reference material shows is there to be looked up, and no run goes through it.
    if not is_reference_material(analysis):
        _add_machine(analysis, human, agent)
        _add_stated_failures(analysis, human, agent)
        _add_output(analysis, human, agent)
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
        structured_output=bool(analysis.facts(Shapes)),
        parseable_output=is_parseable(analysis, [result.finding for result in active]),
        first_stop=_first_stop(walk),
        partings=_partings(walk),
        unreached_phases=_unreached_phases(walk),
    )


def _add_inputs(
    analysis: Analysis, results: Sequence[Result], human: _Lists, agent: _Lists
) -> None:
    for flag, removed in mode_flags(analysis, results).items():
        stops = f"{len(removed)} points" if len(removed) > 1 else "one point"
        effect = f"without it, the run waits at {stops}" if removed else "its unattended mode"
        agent.add("inputs", f"`{flag}`: {effect}", flag_place(analysis, flag))
    for item in analysis.result_of(inputs_of):
        name = f"`{item.name}`" if item.is_arguments else item.name
        typed = f"{name}, typed after the skill's name" if item.is_arguments else name
        human.add("inputs", typed + ("" if item.required else " (optional)"), item.at)
        state = "required" if item.required else "optional"
        agent.add("inputs", f"{name}: {state}" + (f"; {item.note}" if item.note else ""), item.at)


def _add_machine(analysis: Analysis, human: _Lists, agent: _Lists) -> None:
    checked = [
        n for n in analysis.result_of(variables_of) if n.required and n.name in analysis.checks
    ]
    if checked:
        names, at = code_list([need.name for need in checked]), checked[0].at
        human.add("context", f"{names}, set in their shell", at)
        agent.add("context_lacking", f"{names}, which the skill checks for", at)
    for fact in analysis.facts(Assumes):
        if fact.kind == "service" and not fact.doubtful and "service" in analysis.checks:
            human.add("context", f"a service that they have connected: {fact.name}", fact.at)
            agent.add("context_lacking", f"{fact.name}, which the skill checks for", fact.at)
    for need in analysis.result_of(logins_of):
        if need.required:
            human.add("context", need.name, need.at)
    programs = [need for need in analysis.result_of(programs_of) if need.required]
    if any(need.name not in ("git", "bash") for need in programs):  # else it goes without saying
        human.add(
            "context", f"{code_list([need.name for need in programs])} installed", programs[0].at
        )


def _add_stated_failures(analysis: Analysis, human: _Lists, agent: _Lists) -> None:
    about_input = {absence.at for absence in analysis.facts(Absence)}
    for fact in analysis.facts(Handles):
        if fact.block.kind == "heading" or not fact.states_its_case or not fact.reported:
            continue
        words = quoted(in_full(fact))
        if fact.outcome == "stop" and fact.at not in about_input:
            agent.add_if_unsaid("unrecoverable_errors", f"stops and says why: {words}", fact.at)
        if fact.failure and fact.outcome in ("stop", "report"):
            human.add_if_unsaid("errors_caught", f"is told, and can put it right: {words}", fact.at)


def _add_output(analysis: Analysis, human: _Lists, agent: _Lists) -> None:
    consumers = [consumer for consumer in analysis.facts(Consumer) if consumer.reads]
    for consumer in consumers[:2]:
        human.add("readers", f"a program or another skill: {quoted(consumer.subject)}", consumer.at)
    for text, at in shapes_of(analysis):
        agent.add("output", text, at)
    effects = analysis.result_of(effects_of)
    for change in [change for change in effects if change.kind == "posts"][:2]:
        human.add("readers", f"whoever receives what it posts: {change.subject}", change.at)
    for change in [c for c in effects if c.path and c.path.endswith(_DOCUMENT)][:2]:
        human.add("readers", f"whoever opens {change.subject}", change.at)
        agent.add("output", f"a file: {change.subject}", change.at)
    for shape in analysis.facts(Shapes)[:1] if not human["readers"] else ():
        if shape.form not in ("json", "line"):
            layout = f"in the layout of {quoted(shorten(shape.block.section.title, 50))}"
            text = layout if shape.block.section.title else "in the layout that the skill gives"
            human.add("readers", f"the person who ran it, {text}", shape.at)


def _first_stop(walk: AgentWalk) -> Entry | None:
    """The first stop that every run meets, or else the first that any does."""
    if not walk.blockers:
        return None
    hit, finding = min(walk.in_order, key=lambda result: not result.finding.always)
    place = f" in {quoted(shorten(finding.phase, 50))}" if finding.phase else ""
    if not isinstance(hit.where, Fact):
        place = " before its first step"
    if finding.always:
        return hit.at.entry(f"every run stops{place}")
    when = f": {shorten(finding.condition, 70)}" if finding.condition else ""
    return hit.at.entry(f"some runs stop{place}{when}")


def _partings(walk: AgentWalk) -> list[Entry]:
    """The places that the agent reaches and stops at, where a person would go on."""
    listed = _Lists(walk.analysis.skill.source.path)
    for result in walk.in_order:
        finding = result.finding
        if walk.stop_of(result)[0] in walk.reached:
            person = _PERSON.get(finding.category, "puts it right")
            runs = "every run" if finding.always else "some runs"
            text = f"a person {person} and goes on; on {runs}, the agent stops"
            listed.add("partings", text + place_of(walk.analysis, result), result.hit.at, True)
    return listed["partings"]


def _unreached_phases(walk: AgentWalk) -> list[Entry]:
    """The outermost phases that no agent reaches. If any are numbered, only those count."""
    phases = [phase for phase in walk.analysis.flow.phases if phase.section.title]
    lost = [phase for phase in phases if phase.id in walk.left_to_a_person]
    if lost and walk.stops.get(START):
        return [lost[0].section.at.entry("all of them")]
    if any(phase.section.number for phase in phases):
        lost = [phase for phase in lost if phase.section.number or "output" in phase.section.topics]
    sections = {phase.section for phase in lost}
    listed = _Lists(walk.analysis.skill.source.path)
    for phase in lost:
        is_title = phase.section.level == 1 and not phase.section.number
        if not is_title and (phase.section.parent not in sections or phase.section.level <= 2):
            listed.add("phases", shorten(phase.section.title, 60), phase.section.at)
    return listed["phases"]
