"""Calls that only the repository shows to be calls: "Use gate-two", where that is a skill."""

import re
from collections.abc import Callable, Iterator, Sequence

from .document import Document, Sentence
from .facts import Fact
from .procedure import is_step
from .prose.clauses import Clause, parse
from .prose.facts import Invokes
from .prose.references import is_handed_work

# One plain word, as in "run tests", would meet a skill's name by chance.
_NAMED = re.compile(
    r"\b(?i:(?:use|run|invoke|call|execute|apply)s?) (?:the )?[`*]{0,3}"
    r"(?P<name>/[a-z][\w-]*|[a-z]\w*(?:-\w+)+|[a-z]\w*(?=[`*]* skill))(?![\w/-]|[.:]\w)"
)
_AGENTS = ("agent", "subagent", "subagents", "sub-agent", "task")


def read_named_skills(
    document: Document, facts: Sequence[Fact], is_skill: Callable[[str], bool]
) -> Iterator[Invokes]:
    """The calls in the sentences that the document's own `facts` do not already know to call."""
    calls = [fact.at for fact in facts if isinstance(fact, Invokes)]
    for block in document.instructions():
        is_order = block.kind == "paragraph" and "closing" not in block.topics
        for sentence in block.sentences if is_order else ():
            named = _NAMED.search(sentence.text)
            if not named or any(map(sentence.at.contains, calls)) or not is_step(block, document):
                continue
            order, name = _order(sentence, named), named["name"].lstrip("/")
            if order and is_skill(name):
                offset = named.start("name")
                is_relayed = order.says(*_AGENTS) and not block.quoted
                yield Invokes(
                    at=sentence.at.part(*named.span("name")),
                    block=block,
                    condition=order.condition,
                    name=name,
                    arguments=sentence.text[offset:][:400],
                    passes_input=order.says("with", "on", "passing"),
                    doubtful=not (is_relayed or is_handed_work(order, offset, document)),
                )


def _order(sentence: Sentence, named: re.Match[str]) -> Clause | None:
    """The order to use the skill, or to have another agent use it."""
    if re.match(r"[`*]* (?:sub-?)?agent", sentence.text[named.end() :]):  # a namesake
        return None
    clauses = [c for c in parse(sentence).clauses if c.tokens[0].start <= named.start()]
    if not clauses or clauses[-1].negated or clauses[-1].says("instead", "user"):
        return None
    last = clauses[-1]
    if last.ordered and last.action and last.action.start == named.start():
        return last
    before = [token.text for c in clauses for token in c.tokens if token.start < named.start()]
    first = next((clause for clause in clauses if not clause.marker), last)
    is_handed = not set(_AGENTS).isdisjoint(before[-7:])
    return first if is_handed and not first.negated and not last.marker else None
