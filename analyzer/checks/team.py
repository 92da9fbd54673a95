"""A team's own rules, which report phrases."""

from collections.abc import Iterator, Sequence
from functools import cache

from ..flow.analysis import Analysis
from ..load.rules import PhraseRule, Rule, read_team_rules
from ..read.phrases import read_phrases
from . import catalog
from .registry import Hit


def team_hits(analysis: Analysis) -> Iterator[tuple[Rule, Hit]]:
    rules = team_rules(analysis.settings.rule_folders).values()
    for document in analysis.gathered.documents if rules else ():
        for fact in read_phrases(document, rules):
            yield fact.rule, Hit(fact, fact.phrase)


def all_rule_ids(folders: Sequence[str]) -> list[str]:
    return [*catalog.rule_ids(), *team_rules(tuple(folders))]


def any_rule(rule_id: str, folders: Sequence[str]) -> Rule:
    team_rule = team_rules(tuple(folders)).get(rule_id)
    return team_rule.rule if team_rule else catalog.rule(rule_id)


@cache
def team_rules(folders: tuple[str, ...]) -> dict[str, PhraseRule]:
    return read_team_rules(folders, catalog.rule_ids())
