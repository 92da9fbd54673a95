"""One skill's facts and graph, with the questions that checks ask of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar, cast

from ..load.settings import Settings
from ..load.skill import Skill
from ..load.source import Span
from ..read.document import Block
from ..read.facts import Checks, Defines, Fact, UsesFile
from ..read.hosts import infer_host
from ..read.prose.lexicon import content_words
from .gather import gather
from .graph import Flow

F = TypeVar("F", bound=Fact)
T = TypeVar("T")


class Reach(NamedTuple):
    always: bool
    condition: str | None


class Analysis:
    def __init__(self, skill: Skill, settings: Settings) -> None:
        self.skill = skill
        self.settings = settings
        self.host = settings.host or infer_host(skill)
        self.gathered = gather(skill, settings)
        self.document = self.gathered.documents[0]
        self._order = {fact: index for index, fact in enumerate(self.gathered.facts)}
        self._passes: dict[object, object] = {}
        self._by_kind: dict[type[Fact], list[Fact]] = defaultdict(list)
        for fact in self.gathered.facts:
            self._by_kind[type(fact)].append(fact)

    def facts(self, kind: type[F]) -> list[F]:
        """The facts of one kind from all of the skill's files, in the order of the run."""
        return cast(list[F], self._by_kind.get(kind, []))

    def result_of(self, flow_pass: Callable[["Analysis"], T]) -> T:
        """Runs a pass once, however many checks query it."""
        if flow_pass not in self._passes:
            self._passes[flow_pass] = flow_pass(self)
        return cast(T, self._passes[flow_pass])

    def order(self, fact: Fact) -> int:
        return self._order[fact]

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.document, self.gathered.facts)

    def field(self, key: str) -> Span:
        """The line of a frontmatter key, or else the file's first line."""
        return self.skill.source.line_span(self.skill.frontmatter.lines.get(key, 1))

    def trail(self, fact: Fact) -> list[Fact]:
        """The fact, then each use of a file that led to it, ending in the skill's own file."""
        trail = [fact]
        while loaders := self.gathered.loaders.get(trail[-1].at.source.path):
            trail.append(self._surest(loaders))
        return trail

    def _surest(self, loaders: list[UsesFile]) -> UsesFile:
        own = (use for use in loaders[:20] if use.at.source is self.skill.source)
        return next((u for u in own if not (u.condition or u.block.condition)), loaders[0])

    def anchor(self, fact: Fact) -> Block:
        """The block of the skill's own file that a fact is attached to."""
        return self.trail(fact)[-1].block

    def reach(self, fact: Fact) -> Reach:
        """Whether every normal path meets a fact, and if not, under what condition one does."""
        trail = self.trail(fact)
        for link in trail:
            if condition := link.condition or link.block.condition:
                return Reach(False, condition)
        return Reach(self.flow.always_meets(self.flow.node(trail[-1].block)), None)

    def checked(self, names: Iterable[str]) -> bool:
        """Whether the skill tests for any of the names, anywhere."""
        return not self._checked_names.isdisjoint(names)

    def defined(self, name: str) -> bool:
        """Whether a step, a default or the caller gives a name its value."""
        return name.lower() in self._defined_names or self.given(content_words(name))

    def given(self, words: frozenset[str]) -> bool:
        """Whether `--given` names an input that these words are about."""
        return any(name and name <= words for name in map(content_words, self.settings.given))

    @cached_property
    def _checked_names(self) -> set[str]:
        return {name for check in self.facts(Checks) for name in check.names}

    @cached_property
    def _defined_names(self) -> set[str]:
        return {fact.name.lower() for fact in self.facts(Defines)}
