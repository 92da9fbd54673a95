"""What a run needs from whoever starts it, whether or not the skill copes without."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..flow.analysis import Analysis
from ..flow.inputs import unmet_needs
from ..load.source import Span
from ..read.code.facts import SetsVariable, UsesVariable
from ..read.code.vocabulary import is_secret
from ..read.facts import Checks
from ..read.prose.facts import Assumes, Handles, Needs
from ..read.prose.passage import shorten


@dataclass(frozen=True)
class Input:
    name: str
    at: Span
    required: bool
    unhandled: bool
    """Nothing says what happens without it."""
    without: Handles | None = None


@dataclass(frozen=True)
class Variable:
    name: str
    at: Span
    checked: bool


def inputs_of(analysis: Analysis) -> list[Input]:
    unmet = set(analysis.result_of(unmet_needs))
    handled = [fact for fact in analysis.facts(Handles) if fact.about_input]
    needs = [need for need in analysis.facts(Needs) if not need.doubtful]
    whole = [need for need in needs if "ARGUMENTS" in need.name]
    found: dict[str, Input] = {}
    if (hint := analysis.skill.frontmatter.text("argument-hint").strip()) or whole:
        at = whole[0].at if whole else analysis.field("argument-hint")
        without = next((fact for fact in handled if fact.condition), None)
        optional = without.outcome == "substitute" if without else hint.startswith("[")
        unhandled = not unmet.isdisjoint(whole)
        name = f"`{shorten(hint, 70)}`" if hint else "`$ARGUMENTS`"
        found[name] = Input(name, at, unhandled or not optional, unhandled, without)
    by_block = {fact.block: fact for fact in reversed(handled)}
    for need in needs:
        if "ARGUMENTS" not in need.name:
            without = by_block.get(need.block)
            required = not need.optional and not (without and without.outcome == "substitute")
            name = f"`{need.name}`" if need.kind == "argument" else f'"{need.name}"'
            found.setdefault(name, Input(name, need.at, required, need in unmet, without))
    return list(found.values())


def variables_of(analysis: Analysis) -> list[Variable]:
    """The environment variables that must come from outside."""
    own = {fact.name for fact in analysis.facts(SetsVariable) if not fact.stand_in}
    found: dict[str, Variable] = {}
    for name, at in _variable_uses(analysis):
        if name not in own:
            found.setdefault(name, Variable(name, at, analysis.checked([name])))
    return list(found.values())


def _variable_uses(analysis: Analysis) -> Iterator[tuple[str, Span]]:
    for use in analysis.facts(UsesVariable):
        if is_secret(use.name) or (use.snippet.origin == "script" and use.name.isupper()):
            yield use.name, use.at
    for assumed in analysis.facts(Assumes):
        if assumed.kind == "credential" and re.fullmatch(r"`[A-Z0-9_]+`", assumed.name):
            yield assumed.name.strip("`"), assumed.at
    for check in analysis.facts(Checks):
        yield from ((name, check.at) for name in sorted(check.names) if is_secret(name))
