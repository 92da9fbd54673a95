"""The environment variables that a run needs, for the checks, the profiles and the brief."""

from collections.abc import Iterator

from ..read.code.facts import Command, NamedValue, Placeholder, SetsVariable, UsesVariable
from ..read.code.shown_code import PROGRAMS
from ..read.code.vocabulary import is_ambient, is_secret, is_vendor_key
from ..read.effects.facts import Requires
from ..read.facts import Checks
from ..read.procedure import is_numbered
from ..read.prose.facts import Assumes, Handles
from .analysis import Analysis
from .assumptions import unchecked_assumptions
from .needs import Prerequisite, declared, is_conditional, merged, requirements

_Mention = NamedValue | Assumes | Requires | Checks


def variables_of(analysis: Analysis) -> list[Prerequisite]:
    """The environment variables that must come from outside."""
    own = {fact.name for fact in analysis.facts(SetsVariable) if not fact.stand_in}
    needs = [
        Prerequisite(
            name, fact.at, _is_required(analysis, name, fact) and _is_on_every_run(analysis, fact)
        )
        for name, fact in _mentions(analysis)
    ]
    needs = merged(declared(analysis, "variable") + needs)
    return [need for need in needs if need.name not in own and not is_ambient(need.name)]


def _mentions(analysis: Analysis) -> Iterator[tuple[str, _Mention]]:
    yield from ((use.name, use) for use in _read_by_code(analysis))
    yield from ((fact.variable, fact) for fact in analysis.facts(Assumes) if fact.variable)
    yield from ((fact.name, fact) for fact in requirements(analysis, "variable"))
    for check in analysis.facts(Checks):
        demanded = not _is_in_prose(check) and check.exits_if_unset
        for name in sorted(check.names):
            if is_secret(name) or (demanded and name.isupper()):
                yield name, check


def unchecked_keys(analysis: Analysis) -> dict[NamedValue, bool]:
    """The untested uses of variables that no sentence names first, and if each is required."""
    provided = {name for command in analysis.facts(Command) for name in command.call.assignments}
    provided |= {
        fact.name for fact in analysis.facts(SetsVariable) if not (fact.stand_in or fact.left_blank)
    }
    unchecked = [
        use
        for use in sorted(_needed_variables(analysis), key=analysis.order)
        if use.name not in provided
        if not analysis.comes_first(analysis.checks.get(use.name, ()), use)
        if not analysis.given(frozenset(use.name.lower().split("_")))
    ]
    stated = [fact for fact in analysis.facts(Assumes) if not fact.doubtful]
    return {
        use: _is_required(analysis, use.name, use)
        for use in unchecked
        if not any(_states_first(analysis, fact, use) for fact in stated)
    }


def _states_first(analysis: Analysis, fact: Assumes, use: NamedValue) -> bool:
    is_first = fact.block is use.block or analysis.order(fact) < analysis.order(use)
    return use.name in fact.words and is_first


def _is_required(analysis: Analysis, name: str, fact: _Mention) -> bool:
    """Whether a run that gets to a mention of a variable cannot do without it."""
    waivers = analysis.result_of(_waivers).get(name, [])
    if isinstance(fact, Checks):
        return fact not in waivers if _is_in_prose(fact) else fact.exits_if_unset
    if isinstance(fact, Assumes):
        # "Default" or "override" elsewhere in the sentence does not outweigh a finding.
        is_reported = not fact.doubtful and fact in analysis.result_of(unchecked_assumptions)
        return is_reported or not fact.is_called_optional
    if isinstance(fact, Requires):
        is_listed = "prerequisites" in fact.block.topics or is_secret(name)
        return (is_listed or fact.is_called_required) and not (fact.is_called_optional or waivers)
    return _is_for_this_run(analysis, fact) and not analysis.comes_first(waivers, fact)


def _waivers(analysis: Analysis) -> dict[str, list[Checks]]:
    """The checks after which the run goes on without a variable, by the variable's name."""
    spared = {f.block for f in analysis.facts(Handles) if f.outcome in ("skip", "substitute")}
    return {n: [c for c in checks if c.block in spared] for n, checks in analysis.checks.items()}


def _is_on_every_run(analysis: Analysis, fact: _Mention) -> bool:
    # The "if" of a check's own sentence is the test, which every run makes.
    return not (
        fact.block.conditional if isinstance(fact, Checks) else is_conditional(analysis, fact)
    )


def _is_in_prose(check: Checks) -> bool:
    return not check.in_script and check.block.kind != "code"


def _is_for_this_run(analysis: Analysis, use: NamedValue) -> bool:
    """Whether code needs the variable. False if it is marked optional, or only in a sample."""
    if use.is_marked_optional:
        return False
    if use.snippet.language in PROGRAMS and not use.snippet.runs and is_vendor_key(use.name):
        # A listing that uses some other product than the skill's own is a sample for the project.
        is_run = any(s.does("run") for block in use.block.section.blocks for s in block.sentences)
        is_own = analysis.overview.is_about_vendor_of(use.name)
        if not (is_own or is_run or is_numbered(use.block)):
            return False
    is_set_up = "set-up" in use.block.topics and is_vendor_key(use.name)
    if use.snippet.origin == "script" or "prerequisites" in use.block.topics or is_set_up:
        return True
    is_read = isinstance(use, UsesVariable) and use.snippet.runs
    if is_read and analysis.document.is_surely_a_procedure:
        return True
    return use.snippet.step and not use.block.conditional


def _read_by_code(analysis: Analysis) -> list[UsesVariable]:
    """The secrets that any code reads, and the settings that a script reads."""
    return [
        use
        for use in analysis.facts(UsesVariable)
        if is_secret(use.name) or (use.snippet.origin == "script" and use.name.isupper())
    ]


def _needed_variables(analysis: Analysis) -> list[NamedValue]:
    """The variables that code reads, and the keys left for a person: `KEY="your key"`."""
    blank = [
        fact for fact in analysis.facts(SetsVariable) if is_secret(fact.name) and fact.left_blank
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
