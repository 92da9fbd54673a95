"""The environment variables that a run needs, for the checks, the profiles and the brief."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..read.code.facts import Command, Placeholder, SetsVariable, UsesVariable
from ..read.code.sample_keys import PROGRAMS, is_marked_optional
from ..read.code.vocabulary import is_ambient, is_secret, is_vendors
from ..read.effects.needs import (
    credential_variable,
    exits_if_unset,
    is_called_required,
    is_left_blank,
)
from ..read.facts import Checks
from ..read.procedure import is_numbered
from ..read.prose.facts import Assumes, Handles
from .analysis import Analysis
from .needs import Need, declared, is_conditional, merged, requirements, stated_need

_Key = UsesVariable | SetsVariable | Placeholder


def variables_of(analysis: Analysis) -> list[Need]:
    """The environment variables that must come from outside."""
    own = {fact.name for fact in analysis.facts(SetsVariable) if not fact.stand_in}
    return [
        replace(need, checked=analysis.checked([need.name]))
        for need in merged(_variables(analysis))
        if need.name not in own and not is_ambient(need.name)
    ]


def _variables(analysis: Analysis) -> Iterator[Need]:
    yield from declared(analysis, "variable")
    spared = {f.block for f in analysis.facts(Handles) if f.outcome in ("skip", "substitute")}
    waived = {name for c in analysis.facts(Checks) if c.block in spared for name in c.names}
    pages = {page.source for page in analysis.gathered.documents}
    for use in _read_by_code(analysis):
        always = not is_conditional(analysis, use) and use.name not in waived
        yield Need(use.name, use.at, always and _is_required(analysis, use))
    for assumed in analysis.facts(Assumes):
        if name := credential_variable(assumed):
            yield replace(stated_need(analysis, assumed), name=name)
    for fact in requirements(analysis, "variable"):
        need = stated_need(analysis, fact)
        listed = "prerequisites" in fact.block.topics or is_secret(fact.name)
        insisted = listed or is_called_required(fact)
        yield replace(need, required=need.required and insisted and fact.name not in waived)
    for check in analysis.facts(Checks):
        in_prose = check.at.source in pages and check.block.kind != "code"
        demanded = not in_prose and exits_if_unset(check)
        for name in sorted(check.names):
            if is_secret(name) or (demanded and name.isupper()):
                stops = demanded or (in_prose and check.block not in spared)
                yield Need(name, check.at, stops and not check.block.conditional)


def unchecked_keys(analysis: Analysis) -> dict[_Key, bool]:
    """The uses that no sentence has stated before, each with whether it is sure to be needed."""
    provided = {name for command in analysis.facts(Command) for name in command.call.assignments}
    provided |= {fact.name for fact in analysis.facts(SetsVariable) if _has_value(fact)}
    checks: dict[str, list[Checks]] = defaultdict(list)
    for check in analysis.facts(Checks):
        for name in check.names:
            checks[name].append(check)
    unchecked = [
        use
        for use in sorted(_needed_variables(analysis), key=analysis.order)
        if use.name not in provided
        if not analysis.comes_first(checks[use.name], use)
        if not analysis.given(frozenset(use.name.lower().split("_")))
    ]
    stated = [fact for fact in analysis.facts(Assumes) if not fact.doubtful]
    return {
        use: _is_required(analysis, use)
        for use in unchecked
        if not any(_states_first(analysis, fact, use) for fact in stated)
    }


def _states_first(analysis: Analysis, fact: Assumes, use: _Key) -> bool:
    is_first = fact.block is use.block or analysis.order(fact) < analysis.order(use)
    return use.name in fact.words and is_first


def _is_required(analysis: Analysis, use: _Key) -> bool:
    """Whether a run needs the variable. False if it is marked optional, or only in a sample."""
    if is_marked_optional(use.at, use.block):
        return False
    if use.snippet.language in PROGRAMS and not use.snippet.runs and is_vendors(use.name):
        # A listing that uses some other product than the skill's own is a sample for the project.
        about = f"{analysis.skill.name} {analysis.skill.frontmatter.text('description')}"
        is_run = any(s.does("run") for block in use.block.section.blocks for s in block.sentences)
        is_own = use.name.partition("_")[0].lower() in about.lower()
        if not (is_own or is_run or is_numbered(use.block)):
            return False
    is_set_up = "set-up" in use.block.topics and is_vendors(use.name)
    if use.snippet.origin == "script" or "prerequisites" in use.block.topics or is_set_up:
        return True
    is_read = isinstance(use, UsesVariable) and use.snippet.runs
    if is_read and analysis.document.is_surely_a_procedure:
        return True
    return use.snippet.step and not use.block.conditional


def _has_value(fact: SetsVariable) -> bool:
    return not (fact.stand_in or is_left_blank(fact))


def _read_by_code(analysis: Analysis) -> list[UsesVariable]:
    """The secrets that any code reads, and the settings that a script reads."""
    return [
        use
        for use in analysis.facts(UsesVariable)
        if is_secret(use.name) or (use.snippet.origin == "script" and use.name.isupper())
    ]


def _needed_variables(analysis: Analysis) -> list[_Key]:
    """Those that code reads, and keys that it leaves for a person to fill in: `KEY="your key"`."""
    blank = [
        fact
        for fact in analysis.facts(SetsVariable)
        if is_secret(fact.name) and is_left_blank(fact)
    ]
    unfilled = [
        fact
        for fact in analysis.facts(Placeholder)
        if fact.name.startswith("YOUR_") and is_secret(fact.name)
    ]
    return [
        *_read_by_code(analysis),
        *unfilled,
        *{fact.snippet: fact for fact in reversed(blank)}.values(),
    ]
