"""Questions, approvals and hand-offs that an unattended run can reach."""

from collections.abc import Iterator
from dataclasses import replace

from ...flow.analysis import Analysis
from ...flow.questions import OpenQuestion, open_questions
from ...read.prose.facts import Guard
from ..registry import Hit, rule


def _hit(analysis: Analysis, question: OpenQuestion, fix: str = "fix") -> Hit:
    ask, repeats, cover = question
    related = [(other.at, "asked again here") for other in repeats[:2]]
    if cover.missed_by and not cover.flags:
        related.append(cover.missed_by)
    return Hit(
        ask,
        ask.subject,
        fields={"tool": _tool_note(analysis, ask.tool), "flag": analysis.result_of(_opt_in_flag)},
        doubtful=ask.doubtful,
        fix=fix,
        related=related,
        unless_flags=tuple(cover.flags),
        unless_callers=tuple(cover.callers),
    )


def _tool_note(analysis: Analysis, tool: str | None) -> str:
    """What the host does with an ask tool, as the end of a message."""
    host = analysis.host
    if not (tool and host.ask_tools):
        return ""
    if tool not in host.ask_tools:
        return f"; {host.title} has no `{tool}` tool"
    if analysis.is_forked:
        return f"; a forked skill never has `{tool}`"
    return f"; on {host.title}, `{tool}` {host.ask_unattended}"


def _opt_in_flag(analysis: Analysis) -> str:
    """The flag to show in a fix: the one asked for, or one that the skill's lines already use."""
    own = (
        g.flag
        for g in analysis.facts(Guard)
        if g.is_unattended_line and g.flag and g.then != "halt"
    )
    return analysis.settings.opt_in or next(own, "--yes")


def _waiting(analysis: Analysis, kind: str) -> Iterator[OpenQuestion]:
    questions = analysis.result_of(open_questions)
    return (q for q in questions if q.ask.kind == kind and not (q.cover.stop or q.ask.offer))


@rule("interactive/ask")
def ask(analysis: Analysis) -> Iterator[Hit]:
    for question in _waiting(analysis, "ask"):
        if not analysis.reach(question.ask).condition:
            yield _hit(analysis, question)


@rule("interactive/ask-if")
def ask_if(analysis: Analysis) -> Iterator[Hit]:
    for question in _waiting(analysis, "ask"):
        if analysis.reach(question.ask).condition:
            yield _hit(analysis, question, "fix-missing" if question.ask.if_missing else "fix")


@rule("interactive/approval")
def approval(analysis: Analysis) -> Iterator[Hit]:
    for question in _waiting(analysis, "approval"):
        yield _hit(analysis, question, "fix-destructive" if question.ask.destructive else "fix")


@rule("interactive/handoff")
def handoff(analysis: Analysis) -> Iterator[Hit]:
    return (_hit(analysis, question) for question in _waiting(analysis, "handoff"))


@rule("interactive/closing-offer")
def closing_offer(analysis: Analysis) -> Iterator[Hit]:
    return (_hit(analysis, q) for q in analysis.result_of(open_questions) if q.ask.offer)


@rule("interactive/unattended-stop")
def unattended_stop(analysis: Analysis) -> Iterator[Hit]:
    """Reports the questions at which every unattended run is told to stop."""
    for question in analysis.result_of(open_questions):
        if (guard := question.cover.stop) and analysis.reach(question.ask).always:
            kind, related = question.ask.kind, [(guard.at, "the run stops here instead")]
            fix = "fix" if kind == "ask" else f"fix-{kind}"
            in_page = guard.at.source is not analysis.skill.source and not guard.is_unattended_line
            hit = _hit(analysis, question)
            yield replace(hit, related=related, fix=fix, doubtful=hit.doubtful or in_page)
