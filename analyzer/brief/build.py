"""The delegation brief: what a caller must do before it hands a skill to an agent."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence

from ..checks.engine import Result, run_checks
from ..flow import needs as machine
from ..flow.analysis import Analysis
from ..flow.calls import Calls
from ..flow.effects import effects_of
from ..flow.fresh_runner import runner_lacks
from ..flow.inputs import is_given
from ..flow.variables import variables_of
from ..judge.profiles.findings import as_entries
from ..judge.profiles.inputs import asked_words, flag_place, inputs_of, mode_flags
from ..judge.profiles.output import is_parseable, shapes_of
from ..judge.report import judge
from ..judge.score import gravest_first
from ..judge.secrets import secrets_of, without_secrets
from ..judge.suppress import apply_suppressions
from ..model import Entry, SkillReport
from ..read.prose.facts import Asks, Assumes, Invokes, Shapes
from ..read.prose.lexicon import content_words
from ..read.shorten import shorten
from .command import command_line
from .permissions import permissions_of
from .result import Brief, Effect, Flag, Input, Need, Obstacle, Output, Question
from .scope import Part, parts_of, place
from .start import is_typed

_QUESTIONS = ("interactive/ask", "interactive/ask-if")
# A caller can meet these by preparing the machine or the prompt.
_CONTEXT = (
    "context/conversation",
    "context/detached-head",
    "context/machine-folder",
    "context/machine-path",
    "context/machine-prerequisite",
    "context/machine-server",
)
# Another part of the brief says what to do about these.
_ELSEWHERE = (
    "context/credential",
    "context/credential-service",
    "context/credential-variable",
    "context/fresh-runner",
    "input/argument",
    "input/implicit",
    "input/missing-option",
    "input/placeholder",
    "interactive/command-stdin",
    "interactive/permission",
    "interactive/permission-load-time",
    "output/no-contract",
)
_DECLARED = {
    "platform": "the operating system {}",
    "programs": "the program {}",
    "setting": "the host's setting `{}`",
    "tool": "the host's tool `{}`",
}


def make_brief(analysis: Analysis, values: Mapping[str, str]) -> Brief:
    """The skill's brief. `values` holds the inputs to put into the command line, by name."""
    is_command = is_typed(analysis.skill, analysis.settings.host)

    def met(results: Sequence[Result]) -> list[Result]:
        """The results, without `context/invocation` if the skill is started as a command."""
        waived = "context/invocation" if is_command else None
        return [r for r in results if r.finding.rule != waived or r.finding.via]

    def results_of(part: Analysis) -> list[Result]:
        return met(apply_suppressions(part, part.result_of(run_checks)).kept)

    report = judge(analysis, met(analysis.result_of(run_checks)))
    parts, results = parts_of(analysis), results_of(analysis)
    active = [result for result in results if not result.hit.unless_flags]
    brief = Brief(
        name=report.name,
        path=report.path,
        host=report.host,
        verdict=report.verdict,
        verdict_text=report.verdict_text,
        inputs=list(_inputs(analysis, active)),
        flags=[
            Flag(text=flag, skips=list(map(_skipped, skips)), **place(flag_place(analysis, flag)))
            for flag, skips in mode_flags(analysis, results).items()
        ],
        questions=list(_questions(active)),
        variables=_needs(parts, variables_of),
        programs=_needs(parts, machine.programs_of),
        logins=_needs(parts, _logins),
        context=_needs(parts, lambda skill: _context(skill, results_of(skill))),
        permissions=permissions_of(parts, report.host),
        effects=list(_effects(parts)),
        output=Output(
            structured=bool(analysis.facts(Shapes)),
            parseable=is_parseable(analysis, report.findings),
            entries=[Entry(text=text, **place(at)) for text, at in shapes_of(analysis)],
        ),
        unfixable=list(_obstacles(active)),
        not_covered=list(_not_covered(parts, report)),
        command=None,
        files=list(dict.fromkeys(path for p in parts for path in p.analysis.gathered.sources)),
    )
    if host := analysis.settings.host:
        brief = brief.model_copy(update={"command": command_line(brief, parts, host, values)})
    return without_secrets(brief, analysis.result_of(secrets_of))


def checked_here(brief: Brief) -> Brief:
    """The brief, with each variable and program marked as present here or not. It runs nothing."""
    variables = [_found(need, bool(os.environ.get(need.text))) for need in brief.variables]
    programs = [_found(need, shutil.which(need.text) is not None) for need in brief.programs]
    missing = [need.text for need in variables + programs if need.required and not need.present]
    return brief.model_copy(
        update={"variables": variables, "programs": programs, "missing": missing}
    )


def _found(need: Need, present: bool) -> Need:
    return need.model_copy(update={"present": present})


def _inputs(analysis: Analysis, results: Sequence[Result]) -> Iterator[Input]:
    for item in analysis.result_of(inputs_of):
        given = is_given(analysis, item.words)
        yield Input(
            text=item.name, required=item.required, given=given, note=item.note, **place(item.at)
        )
    named = [item.words for item in analysis.result_of(inputs_of)]
    for need in machine.script_arguments(analysis):
        words = content_words(need.name)
        if not any(words and words <= other for other in named):
            yield Input(
                text=f"`{need.name}`",
                required=need.required,
                given=analysis.given(words),
                note="a script requires it, and no step passes it",
                **place(need.at),
            )
    for hit, finding in results:
        if finding.rule == "input/placeholder":
            note = "a blank in a command, which nothing in the skill fills"
            given = analysis.given(content_words(hit.subject))
            yield Input(
                text=f"`{hit.subject}`", required=True, given=given, note=note, **place(hit.at)
            )


def _skipped(result: Result) -> Entry:
    is_approval = result.finding.rule == "interactive/approval"
    text = f'the {"approval" if is_approval else "question"} "{asked_words(result.hit)}"'
    return Entry(text=text, **place(result.hit.at))


def _questions(results: Sequence[Result]) -> Iterator[Question]:
    seen = set()
    for hit, finding in sorted(results, key=lambda result: not result.finding.always):
        if (
            finding.rule in _QUESTIONS
            and isinstance(hit.where, Asks)
            and asked_words(hit) not in seen
        ):
            seen.add(text := asked_words(hit))
            yield Question(
                text=text, always=finding.always, condition=finding.condition, **place(hit.at)
            )


def _needs(
    parts: Sequence[Part], read: Callable[[Analysis], list[machine.Prerequisite]]
) -> list[Need]:
    """The needs of all the parts, each once, the required ones first."""
    found: dict[str, Need] = {}
    for part in parts:
        for need in part.analysis.result_of(read):
            required = need.required and not part.condition
            if need.name not in found or required > found[need.name].required:
                found[need.name] = Need(
                    text=need.name, required=required, via=list(part.via), **place(need.at)
                )
    return sorted(found.values(), key=lambda need: not need.required)


def _logins(analysis: Analysis) -> list[machine.Prerequisite]:
    variables = {f"`{need.name}`" for need in analysis.result_of(variables_of)}
    return analysis.result_of(machine.logins_of) + [
        machine.Prerequisite(fact.name, fact.at, not machine.is_conditional(analysis, fact))
        for fact in analysis.facts(Assumes)
        if fact.kind in ("credential", "service") and not fact.doubtful
        if fact.name not in variables
    ]


def _context(analysis: Analysis, results: Sequence[Result]) -> list[machine.Prerequisite]:
    lacking = [result for result in results if _is_context(result)]
    needs = [
        machine.Prerequisite(text, result.hit.at, result.finding.condition is None)
        for _, text, result in as_entries(analysis, lacking, "agent")
    ]
    for lack, command in analysis.result_of(runner_lacks).items():
        is_sure = command.snippet.step and not machine.is_conditional(analysis, command)
        needs.append(machine.Prerequisite(lack.name, command.at, is_sure))
    for kind, wording in _DECLARED.items():
        needs += machine.declared(analysis, kind, wording)
    if stated := shorten(analysis.skill.frontmatter.text("compatibility"), 500):
        needs.append(
            machine.Prerequisite(
                f'in its own words: "{stated}"', analysis.field("compatibility"), True
            )
        )
    return needs


def _is_context(result: Result) -> bool:
    return result.finding.rule in _CONTEXT and result.finding.severity != "critical"


def _effects(parts: Sequence[Part]) -> Iterator[Effect]:
    for part in parts:
        for change in part.analysis.result_of(effects_of):
            yield Effect(
                text=change.subject,
                kind=change.kind,
                condition=part.condition or part.analysis.reach(change).condition,
                via=list(part.via),
                **place(change.at),
            )


def _obstacles(results: Sequence[Result]) -> Iterator[Obstacle]:
    for result in sorted(results, key=lambda result: gravest_first(result.finding)):
        hit, finding = result
        handled = finding.rule in _QUESTIONS + _ELSEWHERE or _is_context(result)
        if finding.severity != "info" and not handled:
            stops = finding.severity == "critical"
            yield Obstacle(
                text=finding.message,
                rule=finding.rule,
                stops=("always" if finding.always else "sometimes") if stops else None,
                via=finding.via,
                **place(hit.at),
            )


def _not_covered(parts: Sequence[Part], report: SkillReport) -> Iterator[Entry]:
    if not parts[0].analysis.overview.is_readable:
        yield Entry(text="its prose, which could not be read", path=report.path, line=1)
    calls = parts[0].analysis.result_of(Calls)
    followed = {call.step for first in calls.direct for call, _ in calls.onward(first, sure=False)}
    names = {part.analysis.skill.name for part in parts}
    for part in parts:
        yield from part.analysis.gathered.notes.values()
        names |= {f.name for f in part.analysis.gathered.unread if isinstance(f, Invokes)}
        for call in part.analysis.facts(Invokes):
            is_made = not (call.attended_only or call.doubtful)
            if is_made and call not in followed and call.name not in names:
                names.add(call.name)
                yield Entry(
                    text=f"the skill `{call.name}` was not found in its repository",
                    **place(call.at),
                )
