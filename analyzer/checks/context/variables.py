"""Variables that a person's shell has, and a fresh one lacks."""

from collections import defaultdict
from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.code.facts import Command, Placeholder, SetsVariable, UsesVariable
from ...read.code.sample_keys import is_hedged
from ...read.code.vocabulary import is_secret, is_vendors
from ...read.facts import Checks
from ...read.prose.facts import Assumes
from ..code import once_each, remarks_on
from ..registry import Hit, rule

_Key = UsesVariable | SetsVariable | Placeholder


@rule("context/credential-variable")
def unchecked_variable(analysis: Analysis) -> Iterator[Hit]:
    return once_each(
        Hit(use, use.name, doubtful=not is_sure)
        for use, is_sure in analysis.result_of(unchecked_keys).items()
    )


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
        if not any(analysis.comes_first(check, use) for check in checks[use.name])
        if not analysis.given(frozenset(use.name.lower().split("_")))
    ]
    stated = [fact for fact in analysis.facts(Assumes) if not fact.doubtful]
    return {
        use: _is_required(analysis, use) and not is_hedged(use.at, use.block)
        for use in unchecked
        if not any(_states_first(analysis, fact, use) for fact in stated)
    }


def _states_first(analysis: Analysis, fact: Assumes, use: _Key) -> bool:
    is_first = fact.block is use.block or analysis.order(fact) < analysis.order(use)
    return use.name in fact.words and is_first


def _is_required(analysis: Analysis, use: _Key) -> bool:
    """Outside a step or a list of prerequisites, code is one sample among many."""
    is_set_up = "set-up" in use.block.topics and is_vendors(use.name)
    if use.snippet.origin == "script" or "prerequisites" in use.block.topics or is_set_up:
        return True
    is_read = isinstance(use, UsesVariable) and use.snippet.runs
    if is_read and analysis.document.is_surely_a_procedure:
        return True
    return use.snippet.step and not use.block.condition


def _has_value(fact: SetsVariable) -> bool:
    return not (fact.stand_in or _is_blank(fact))


def _is_blank(fact: SetsVariable) -> bool:
    """No skill holds a vendor's real key, so whatever it writes there is a stand-in."""
    if fact.computed or not is_vendors(fact.name):
        return fact.stand_in and "export " in fact.snippet.text
    value = fact.at.text.partition("=")[2].strip("\"'")
    is_key_shaped = "$" not in value and not value.isalpha()
    is_set_up = "export " in fact.snippet.text or "set-up" in fact.block.topics
    return is_set_up and (fact.stand_in or (is_secret(fact.name) and is_key_shaped))


def _needed_variables(analysis: Analysis) -> list[_Key]:
    """Those that code reads, and keys that it leaves for a person to fill in: `KEY="your key"`."""
    read = [
        use
        for use in analysis.facts(UsesVariable)
        if is_secret(use.name) or (use.snippet.origin == "script" and use.name.isupper())
    ]
    blank = [
        fact for fact in analysis.facts(SetsVariable) if is_secret(fact.name) and _is_blank(fact)
    ]
    unfilled = [
        fact
        for fact in analysis.facts(Placeholder)
        if fact.name.startswith("YOUR_") and is_secret(fact.name)
    ]
    return [*read, *unfilled, *{fact.snippet: fact for fact in reversed(blank)}.values()]


@rule("context/earlier-variable")
def variable_from_earlier_block(analysis: Analysis) -> Iterator[Hit]:
    first: dict[str, SetsVariable] = {}
    for fact in analysis.facts(SetsVariable):
        first.setdefault(fact.name, fact)
    lost = [
        (use, first[use.name])
        for use in analysis.facts(UsesVariable)
        if use.name in first and use.snippet.origin != "script"
        if analysis.order(first[use.name]) < analysis.order(use)
    ]
    if not lost or remarks_on(analysis, "fresh-shell"):
        return
    sure = [
        (use, source)
        for use, source in lost
        if use.snippet.step and (source.computed or (source.snippet.step and not source.stand_in))
    ]
    for use, source in (sure or lost)[:1]:
        names = dict.fromkeys(f"`${other.name}`" for other, _ in (sure or lost))
        yield Hit(
            use,
            use.name,
            {"names": ", ".join(list(names)[:6])},
            doubtful=not sure,
            related=[(source.at, "set here, in another shell")],
        )
