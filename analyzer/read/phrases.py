"""Finds the phrases of a team's own rules in the sentences that instruct the agent."""

from collections.abc import Collection, Iterator

from ..load.rules import PhraseRule, Rule
from .document import Document, Role, Sentence
from .facts import Fact
from .markdown.sentences import holds_steps
from .prose.clauses import parse


class UsesPhrase(Fact):
    rule: Rule
    phrase: str


def read_phrases(document: Document, rules: Collection[PhraseRule]) -> Iterator[UsesPhrase]:
    """The uses of the rules' phrases, at most one a rule in each sentence."""
    for block in document.blocks:
        if block.role is Role.INSTRUCTION and (block.kind != "code" or holds_steps(block)):
            uses = (_first_use(rule, sentence) for sentence in block.sentences for rule in rules)
            yield from filter(None, uses)


def _first_use(rule: PhraseRule, sentence: Sentence) -> UsesPhrase | None:
    """The first of a rule's phrases that the sentence does not forbid."""
    matches = list(rule.phrases.finditer(sentence.text))
    if not matches or (rule.unless and rule.unless.search(sentence.text)):
        return None
    statement = parse(sentence)
    for match in matches:
        if (clause := statement.clause_at(match.start())) and not clause.denies(match.start()):
            return UsesPhrase(
                at=sentence.at,
                block=sentence.block,
                condition=clause.condition,
                rule=rule.rule,
                phrase=" ".join(match[0].split()),
            )
    return None
