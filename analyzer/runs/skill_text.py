"""Finds the line of a skill that holds a recorded command or question."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import takewhile
from pathlib import PurePath
from typing import NamedTuple

from ..load.settings import Settings
from ..load.skill import Skill
from ..model import Finding
from . import commands
from .tables import content_words

_PLACEHOLDER = re.compile(
    r"<[\w -]{1,60}>|\{[\w-]{1,60}\}|\$\{\w{1,60}\}|\$\w+|\[[A-Za-z_-]{1,40}\]"
)
_CANDIDATES = 500


def short_name(name: str) -> str:
    """A skill's name in lower case and without its plugin: `deploy` for `plugin:deploy`."""
    return name.rpartition(":")[2].lower()


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w[\w.-]*", text[:2000].replace("python3", "python"))


def _shared_start(tokens: list[str], words: list[str]) -> list[str]:
    """The first tokens, for as long as they stand among the words in the same order."""
    rest = iter(words)
    return list(takewhile(lambda token: token in rest, tokens))


class _Snippet(NamedTuple):
    line: int
    tokens: list[str]
    bare: bool
    """It is one plain word, and may be only a mention."""


class SkillText:
    """A skill's lines, ready to be searched."""

    def __init__(self, name: str, skill: Skill, settings: Settings, *, on_disk: bool) -> None:
        self.name, self.skill, self.settings, self.on_disk = name, skill, settings, on_disk
        self.lines = skill.source.plain.split("\n")
        self.body = list(enumerate(self.lines, 1))[skill.frontmatter.body_line - 1 :]

    @property
    def names(self) -> set[str]:
        return {short_name(self.name), PurePath(self.skill.source.path).parent.name.lower()}

    @cached_property
    def findings(self) -> list[Finding]:
        from ..pipeline import analyze_skill  # Most audits never need it.

        return analyze_skill(self.skill, self.settings).findings

    @cached_property
    def snippets(self) -> dict[str, list[_Snippet]]:
        """The commands that the skill spells out, by their first word."""
        found = defaultdict(list)
        for number, line in self.body:
            for code in re.findall(r"`([^`]+)`", line) or [line.partition(" #")[0]]:
                for piece in re.split(r"&&|\|\||[|;]|\$\(", code[:2000]):
                    command = re.sub(r"^\s*(?:\d+\. |[$*-] )?(?:\w+=\S* +)*", "", piece).strip()
                    if tokens := _tokens(_PLACEHOLDER.sub(" ", command)):
                        bare = bool(re.fullmatch(r"[\w-]+", command))
                        found[tokens[0]].append(_Snippet(number, tokens, bare))
        return found

    def line_of_command(self, part: commands.Part) -> int | None:
        """The line that holds most of the command, and at least its script or its subcommand."""
        words = _tokens(" ".join(part.written))
        names = [word for word in _tokens(commands.purpose(part)) if word in words] or words[:1]
        is_script = any("." in name for name in names[:1])
        best, best_score = None, (False, 0)
        for first in dict.fromkeys(words[:12]):
            for line, tokens, bare in self.snippets.get(first, [])[:_CANDIDATES]:
                shared = _shared_start(tokens, words)
                whole = shared == tokens
                # A mention of `git` is not `git push`, but an example's arguments may differ.
                needed = names[:1] if whole or is_script else names
                specific = whole or is_script or len(names) > 1
                fits = words == tokens if bare else specific and set(needed) <= set(shared)
                if fits and (score := (whole, len(shared))) > best_score:
                    best, best_score = line, score
        return best

    def line_holding(self, text: str) -> int | None:
        holding = (number for number, line in self.body if text in line)
        return next(holding, None) if len(text) > 3 else None

    def line_of_question(self, question: str) -> int | None:
        asked = content_words(question)
        own = (finding for finding in self.findings if finding.path == self.skill.source.path)
        gates = {f.line for f in own if f.category == "interactive"}
        scores = (
            (len(asked & content_words(line)) + 2 * (number in gates), -number)
            for number, line in self.body
            if number in gates or re.search(r"(?i)\bask|\?|confirm|approv", line)
        )
        score, number = max(scores, default=(0, 0))
        # With several gates and no word in common, any choice would be a guess.
        needed = 2 if len(gates) < 2 else 3
        return -number if score >= needed else None
