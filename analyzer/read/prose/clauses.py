"""Clauses: who does what, with what polarity, and under which condition."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter

from ...load.source import Span
from ..document import Sentence
from ..shorten import tidy
from ..wordlists import NO_TAGS
from .grammar import chunks
from .tokens import Token, tokenize

_TEXT, _TAGS, _DOES = attrgetter("text"), attrgetter("tags"), attrgetter("does")
_KIND = attrgetter("kind")
_LINKS = frozenset({"STOP", "COLON", "COMMA", "AND", "OR", "OPEN", "CLOSE"})
_STATES = frozenset({"is", "are", "was", "were", "be", "been", "isn't", "aren't", "wasn't"})
_CONDITION_TAGS = frozenset({"lack", "unclear", "failure", "flag"})
_CASE_OPENERS = frozenset({"on", "with", "for", "in", "where", "under", "should", "given"})


def tags_of(tokens: list[Token]) -> frozenset[str]:
    return NO_TAGS.union(*filter(None, map(_TAGS, tokens)))


@dataclass(slots=True, eq=False)
class Clause:
    sentence: Sentence
    tokens: list[Token]
    link: str
    """The class of the token that joins it to the clause before, or "" for the first."""
    marker: str
    """`IF`, `UNLESS`, `TIME`, `WITHOUT`, `INSTEAD`, or "" for a main clause."""
    actor: list[Token]
    auxiliary: list[Token]
    action: Token | None
    object: list[Token]
    tags: frozenset[str]
    words: frozenset[str]
    negated: bool
    ordered: bool = False
    """Whether it tells the running agent to do, or with `negated` not to do, its action."""
    conditions: "list[Clause]" = field(default_factory=list)

    def does(self, *verbs: str) -> bool:
        return self.action is not None and not self.action.does.isdisjoint(verbs)

    def orders(self, *verbs: str) -> bool:
        return self.ordered and not self.negated and self.does(*verbs)

    def denies(self, offset: int) -> bool:
        """Whether a negation reaches a character: "never push", but not "do not forget to push"."""
        before = [token for token in self.tokens if token.end <= offset]
        nots = [index for index, token in enumerate(before) if token.kind == "NOT"]
        if not nots:
            return self.negated and not self.auxiliary  # the "wait" of "never ask or wait"
        return all(token.text != "to" for token in before[nots[-1] + 1 :])

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    def says(self, *words: str) -> bool:
        return not self.words.isdisjoint(words)

    def actor_is(self, *tags: str) -> bool:
        return any(not token.tags.isdisjoint(tags) for token in self.actor[-3:])

    def when(self, *tags: str) -> bool:
        return bool(self.conditions) and any(case.has(*tags) for case in self.conditions)

    @property
    def at(self) -> Span:
        return self.sentence.at.part(self.tokens[0].start, self.tokens[-1].end)

    @property
    def text(self) -> str:
        return wording(self.sentence, self.tokens)

    @property
    def condition(self) -> str | None:
        if not self.conditions:
            return None
        first, last = self.conditions[0], self.conditions[-1]
        if first.ordered:  # "otherwise ask" is its own condition
            return first.tokens[0].text
        adjoining = first.tokens[0].start <= last.tokens[-1].end <= self.tokens[0].start
        text = wording(self.sentence, [first.tokens[0], (last if adjoining else first).tokens[-1]])
        return _lower(text)


def _lower(text: str) -> str:
    return text[0].lower() + text[1:] if text[1:2].islower() else text


def wording(sentence: Sentence, tokens: list[Token]) -> str:
    """The author's own words for a run of tokens, without emphasis or line breaks."""
    if not tokens:
        return ""
    text = sentence.plain[tokens[0].start : min(tokens[-1].end, tokens[0].start + 400)]
    return tidy(text)


@dataclass(slots=True, eq=False)
class Statement:
    """A parsed sentence."""

    sentence: Sentence
    tokens: list[Token]
    tags: frozenset[str]
    verbs: frozenset[str]
    _clauses: list[Clause] | None = None

    @property
    def clauses(self) -> list[Clause]:
        if self._clauses is None:
            self._clauses = list(_clauses(self.sentence, self.tokens))
            _mark_orders(self._clauses)
            _attach_conditions(self._clauses)
        return self._clauses

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def condition(self) -> str | None:
        """The condition of the sentence's last order, or else the first that it states."""
        governed = [clause for clause in self.clauses if clause.conditions]
        if orders := [clause for clause in governed if clause.ordered]:
            return orders[-1].condition
        if governed:
            return governed[0].condition
        stated = (c for c in self.clauses if c.marker in ("IF", "UNLESS") and c.tokens[1:])
        return next((_lower(clause.text) for clause in stated), None)

    def clause_at(self, offset: int) -> Clause | None:
        """The clause that holds a character of the sentence, or else the next one."""
        index = bisect_right(self.clauses, offset, key=lambda clause: clause.tokens[-1].end)
        return self.clauses[index] if index < len(self.clauses) else None

    def uses(self, *verbs: str) -> bool:
        return not self.verbs.isdisjoint(verbs)

    def orders(self, *verbs: str) -> Clause | None:
        if self.uses(*verbs):
            return next((clause for clause in self.clauses if clause.orders(*verbs)), None)
        return None


@lru_cache(maxsize=8)  # A reader comes back to a sentence soon, or not at all.
def parse(sentence: Sentence) -> Statement:
    tokens = tokenize(sentence.plain)
    verbs = NO_TAGS.union(*filter(None, map(_DOES, tokens)))
    return Statement(sentence, tokens, tags_of(tokens), verbs)


def _clauses(sentence: Sentence, tokens: list[Token]) -> Iterator[Clause]:
    """The sentence's clauses. The grammar gets one stretch between links at a time."""
    link = ""
    kinds: list[str] = []
    starts: list[int] = []
    for index, kind in enumerate([*map(_KIND, tokens), "STOP"]):
        if kind not in _LINKS:
            if kind != "WORD" or not kinds or kinds[-1] != "WORD":
                kinds.append(kind)
                starts.append(index)
            continue
        if kinds:
            starts.append(index)
            for chunk in chunks(tuple(kinds)):
                yield _clause(sentence, tokens, map(starts.__getitem__, chunk), link)
                link = "NONE"
            kinds, starts = [], []
        if link != "STOP" or kind == "OR":
            link = kind


def _clause(sentence: Sentence, tokens: list[Token], at: Iterable[int], link: str) -> Clause:
    """Builds one clause. `at` holds where each part of a `Chunk` starts among the tokens."""
    start, actor, auxiliary, action, rest, end = at
    own, helping = tokens[start:end], tokens[auxiliary:action]
    return Clause(
        sentence,
        own,
        link,
        own[0].kind if actor > start else "",
        tokens[actor:auxiliary],
        helping,
        tokens[action] if rest > action else None,
        tokens[rest:end],
        tags_of(own),
        frozenset(map(_TEXT, own)),
        "NOT" in map(_KIND, helping),
    )


def _mark_orders(clauses: list[Clause]) -> None:
    """Marks the clauses that have a bare verb or the agent for an actor, or continue one."""
    lead: Clause | None = None
    for index, clause in enumerate(clauses):
        action = clause.action
        if clause.link in ("STOP", "COLON"):
            lead = None
        if action is None:
            if _forbids_unknown_verb(clause):
                clause.ordered, lead = True, clause
            continue
        if clause.marker:
            clause.ordered = clause.tokens[0].text in ("otherwise", "else") and not clause.actor
            lead = None if clause.ordered else lead
            continue
        passive = action.form == "ed" or any(t.text in _STATES for t in clause.auxiliary)
        following = clauses[index + 1 : index + 4]
        if _has_actor(clause):
            clause.ordered = _is_agent(clause.actor) and not passive and action.form != "ing"
            lead = clause
        elif lead and not clause.auxiliary and _continues(clause, lead, following):
            clause.ordered, clause.negated, clause.actor = lead.ordered, lead.negated, lead.actor
        else:
            describes = action.form == "s" and (
                index == 0 or (clause.link == "COMMA" and _describes(lead))
            )
            # In "headers and request bodies hold input", the word after "and" is a noun.
            is_noun = (
                index == 1
                and clause.link == "AND"
                and not clauses[0].action
                and clause.says("request", "report", "review")
            )
            clause.ordered = not (passive or is_noun) and (not action.form or describes)
            lead = clause


def _forbids_unknown_verb(clause: Clause) -> bool:
    """Whether it forbids a verb that is not listed, as "never promise a date" does."""
    is_bare = clause.negated and bool(clause.object) and not (clause.actor or clause.marker)
    return is_bare and clause.auxiliary[0].text in ("never", "don't", "do not")


def _describes(lead: Clause | None) -> bool:
    """Whether the clause before describes the skill, as in "shows the plan, asks for a yes"."""
    return lead is None or (not lead.actor and lead.action is not None and lead.action.form == "s")


def _has_actor(clause: Clause) -> bool:
    """Whether the words before the verb are an actor, unlike "In that case" or "Step 2"."""
    actor = clause.actor
    if not actor or all(
        token.text.replace(".", "").isdigit() or token.text == "x" for token in actor
    ):
        return False
    bare = clause.action is not None and not clause.action.form
    return not (
        bare
        and actor[0].text in ("in", "at", "on", "for")
        and actor[-1].tags.isdisjoint(("person",))
    )


def _is_agent(actor: list[Token]) -> bool:
    return (
        len(actor) <= 2 and "agent" in actor[-1].tags and actor[0].text not in ("a", "an", "each")
    )


def _continues(clause: Clause, lead: Clause, following: list[Clause]) -> bool:
    if lead.negated and lead.ordered:  # "never ask, wait or guess", but not "never guess, ask"
        is_one_act = clause.link == "AND" and lead.does("stop", "wait")  # "don't stop and ask"
        return (
            is_one_act
            or clause.link == "OR"
            or (clause.link == "COMMA" and any(c.link == "OR" for c in following))
        )
    same_form = lead.action and clause.action and lead.action.form == clause.action.form
    # A bare verb after an unknown actor is more often a new order than that actor's second deed.
    is_known = lead.actor_is("person", "agent") or bool(lead.action and lead.action.form)
    return bool(lead.actor and is_known and same_form and clause.link in ("AND", "OR", "COMMA"))


def _attach_conditions(clauses: list[Clause]) -> None:
    """Gives each condition to the clauses that follow it, or else to those that it trails."""
    active: list[Clause] = []
    governed: list[Clause] = []
    is_open = False
    for clause in clauses:
        if clause.link == "STOP" and not is_open:
            governed = []
        if governed and _means_whether(clause, governed[-1]):
            continue
        states_case = clause.marker in ("IF", "UNLESS") or (not governed and _is_case(clause))
        if (
            states_case
            and governed
            and clause.link in ("NONE", "OPEN")
            and not clause.ordered
            and clause.marker
        ):
            for earlier in governed[-3:]:
                earlier.conditions = [*earlier.conditions[:8], clause]
        elif states_case:
            active = [*active[:8], clause] if is_open else [clause]
            is_open = not clause.ordered
            if clause.ordered:
                clause.conditions = active
        elif is_open and not clause.ordered and clause.link in ("AND", "OR", "OPEN", "NONE"):
            active = [*active[:8], clause]
        else:
            clause.conditions = active
            is_open = is_open and not clause.ordered and clause.link != "COLON"
            if clause.action and not clause.marker:
                governed.append(clause)


def _means_whether(clause: Clause, main: Clause) -> bool:
    """Whether the "if" is that of "ask if they want more", and not of "ask if it is missing"."""
    follows_ask = clause.link == "NONE" and main.does("ask") and len(main.object) <= 2
    is_need = clause.has("lack", "unclear", "as-needed", "failure")
    return follows_ask and clause.tokens[0].text == "if" and not is_need


def _is_case(clause: Clause) -> bool:
    """Whether it is a condition with no "if": "No argument: ask", "With `--ci`, skip"."""
    if (clause.ordered and clause.object) or (clause.negated and clause.ordered):
        return False
    if clause.marker == "WITHOUT":
        return clause.link in ("", "STOP")
    if clause.says("using"):  # "using the errors above, …" names a source
        return False
    opener = clause.tokens[0].text in _CASE_OPENERS
    return (opener or len(clause.tokens) <= 6) and not clause.tags.isdisjoint(_CONDITION_TAGS)
