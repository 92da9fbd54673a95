"""What a skill says as a whole, and not at one place. Each part is read when first asked for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..load.skill import Skill
from ..load.source import Source
from .code.facts import InlineName
from .code.fresh_runner import Lack
from .code.hazards import Hazard, hazards_remarked_on
from .document import Document
from .language import is_readable
from .modes import Selector, find_selectors
from .prose.lexicon import says
from .secrets import secrets_in
from .suppressions import Suppression, read_suppressions
from .usage import Usage

_SCHEDULED_JOB = (
    r"(?i)(?:an? )?(?:scheduled|nightly|cron)(?: \w+)? job\b|runs (?:nightly|in CI|on a schedule)\b"
)
_SIGNING_IN = r"(?i)\b(?:log(?:ged)? ?in|sign(?:ed)? in|authenticat|whoami|aws configure)|_TOKEN\b"


@dataclass
class Overview:
    skill: Skill
    documents: Sequence[Document]
    sources: Mapping[str, Source]

    @cached_property
    def is_readable(self) -> bool:
        """Whether the prose of its main file is in a language that is read."""
        return is_readable(self.documents[0])

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.skill)

    @cached_property
    def selectors(self) -> list[Selector]:
        return find_selectors(self.documents[0], self.skill.name, self.usage.hint)

    @cached_property
    def remarks(self) -> set[Hazard]:
        """The hazards that its prose shows the author to have thought of."""
        return {hazard for page in self.documents for hazard in hazards_remarked_on(page)}

    @cached_property
    def suppressions(self) -> list[Suppression]:
        return [comment for page in self.documents for comment in read_suppressions(page)]

    @cached_property
    def secrets(self) -> list[tuple[str, str]]:
        """The secrets in its files, each with the pattern that finds it in a report."""
        return [item for source in self.sources.values() for item in secrets_in(source).items()]

    @cached_property
    def inline_names(self) -> list[InlineName]:
        inline = (s for page in self.documents for s in page.snippets if s.origin == "inline")
        return [
            InlineName(at=snippet.at, block=snippet.block, name=snippet.text) for snippet in inline
        ]

    @cached_property
    def words_in_code(self) -> set[str]:
        """The names and paths in the code that its pages show or run."""
        snippets = (snippet for page in self.documents for snippet in page.snippets)
        return {word for snippet in snippets for word in re.findall(r"[\w./-]+", snippet.text)}

    @property
    def speaks_of_signing_in(self) -> bool:
        return bool(re.search(_SIGNING_IN, self.skill.source.plain))

    @property
    def may_speak_of_a_reply(self) -> bool:
        sentences = self.documents[0].sentences
        acts = ("format", "narrative", "drifts", "disclose")
        return any(sentence.may(*acts) or says(sentence.plain, "reply") for sentence in sentences)

    @property
    def is_a_scheduled_job(self) -> bool:
        """Whether its description opens by saying that it runs on a schedule or in CI."""
        return bool(re.match(_SCHEDULED_JOB, self.skill.frontmatter.text("description").strip()))

    def provides(self, lack: Lack) -> bool:
        """Whether any of its files provides, or tests for, what a fresh runner lacks."""
        return any(re.search(lack.provided_by, file.plain, re.I) for file in self.sources.values())

    def is_about_vendor_of(self, variable: str) -> bool:
        about = f"{self.skill.name} {self.skill.frontmatter.text('description')}"
        return variable.partition("_")[0].lower() in about.lower()
