"""What a repair may not do: leave the skill, touch a protected file, or add a permission."""

import os
import re
from collections import Counter
from collections.abc import Sequence

from pathspec import GitIgnoreSpec

from ...errors import InputError
from ...fixes.edits import by_file, edited
from ...load import layout
from ...load.skill import Skill
from ...model import Edit
from .result import phrase, phrases


class Limits:
    def __init__(self, skill: Skill, protect: Sequence[str]) -> None:
        self._skill = skill
        self._file = os.path.realpath(skill.source.path)
        self._folder = os.path.dirname(self._file)
        self._protected = [(glob, _pattern(glob)) for glob in protect]

    def broken_by(self, edits: Sequence[Edit]) -> str | None:
        """The limit that the edits break, in words, if there is one."""
        for path in by_file(edits):
            if not self._is_own(os.path.realpath(path)):
                return phrase("rejected.outside", path=path)
            for glob, pattern in self._protected:
                if any(map(pattern.match_file, self._spellings(path))):
                    return phrase("rejected.protected", path=path, glob=glob)
        if what := self._permission(by_file(edits).get(self._skill.source.path, [])):
            return phrase("rejected.permission", what=what)
        return None

    def _is_own(self, real: str) -> bool:
        """Whether a file belongs to the skill. A command file has no folder of its own."""
        has_folder = layout.is_skill_file(self._file)
        return real == self._file or (has_folder and layout.is_within(real, self._folder))

    def _spellings(self, path: str) -> set[str]:
        """The path from each place that a glob may start at: skill, here, repository and root."""
        starts = (self._folder, os.curdir, layout.boundary_of(self._folder), os.sep)
        files = (os.path.abspath(path), os.path.realpath(path))
        return {layout.relative_to(file, start) for file in files for start in starts}

    def _permission(self, edits: Sequence[Edit]) -> str | None:
        if any(edit.line < self._skill.frontmatter.body_line for edit in edits):
            return "it changes the frontmatter"
        text, grants = self._skill.source.text, phrases()["cues"]["permission"]
        before, after = (Counter(re.findall(grants, t)) for t in (text, edited(text, edits)))
        return next((f"`{word}`" for word in after - before), None)


def _pattern(glob: str) -> GitIgnoreSpec:
    """The compiled glob. Raises InputError if it could never match a file."""
    try:
        spec = GitIgnoreSpec.from_lines([glob.removeprefix("./")])
    except (ValueError, re.error):
        spec = None
    if spec is None or not any(pattern.include for pattern in spec.patterns):
        raise InputError("--protect", f"`{glob}` is not a glob that can match a file")
    return spec
