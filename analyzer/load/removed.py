"""What a change has removed. A skill that still uses any of it is broken."""

import os
from dataclasses import dataclass

from . import layout


@dataclass(frozen=True)
class Removed:
    paths: frozenset[str] = frozenset()
    """Absolute. A link or a submodule stands for all that was under it."""

    def has_skill(self, name: str) -> bool:
        name = name.lstrip("/$").lower()
        names = (name.rpartition(":")[2], name.replace(":", "-"))
        return any(skill_name(path) in names for path in self.paths)

    def has_file(self, path: str, origin: str) -> bool:
        """Whether a path that is written in the file `origin` led to something removed."""
        if not self.paths:
            return False
        folder = os.path.dirname(os.path.realpath(origin))
        # Far from the skill, a bare `README.md` means that of whatever project it is run in.
        roots = layout.ancestors(folder) if "/" in path else [folder]
        places = (os.path.normpath(os.path.join(root, path)) for root in roots)
        return any(not self.paths.isdisjoint(layout.ancestors(place)) for place in places)


def skill_name(path: str) -> str | None:
    """The name that invokes a skill's main file, or an entry of a `skills` folder."""
    # A plugin's manifest may have gone with its commands.
    if layout.is_main_file(path, lambda p: not layout.is_skill_file(p)):
        return layout.invocation_name(path).lower()
    folder, name = os.path.split(path)
    return name.lower() if os.path.basename(folder) == "skills" else None
