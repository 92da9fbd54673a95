"""Finds an installed skill by its name."""

import os
from collections.abc import Iterator

from ..errors import InputError
from . import layout
from .decode import unreadable
from .did_you_mean import did_you_mean


def find_installed(name: str) -> str:
    """The main file of the installed skill of that name, from the project or else from home."""
    bare = name.lstrip("/$")
    if "/" in bare or os.sep in bare or bare.lower().endswith((".md", ".zip", ".skill")):
        try:
            os.lstat(name)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            raise unreadable(name, error) from None
        raise InputError(name, "no such file or folder")
    known = []
    for installed, path in _installed_skills():
        if installed.lower() == bare.lower():
            return path
        known.append(installed)
    raise InputError(name, f"no such file, folder or installed skill{did_you_mean(bare, known)}")


def _installed_skills() -> Iterator[tuple[str, str]]:
    here = os.getcwd()
    projects = layout.ancestors(here, layout.repository_root(here) or here)
    home = os.path.expanduser("~")
    locations = [
        *(
            layout.relative_to(f"{p}/{place}")
            for p in projects
            for place in layout.PROJECT_LOCATIONS
        ),
        *(os.path.join(home, place) for place in layout.HOME_LOCATIONS),
    ]
    for location in locations:
        try:
            entries = sorted(os.listdir(location))
        except OSError:
            continue
        for entry in entries:
            path = os.path.join(location, entry)
            if main_file := layout.skill_file_in(path):
                yield entry, main_file
            elif layout.is_command_file(os.path.abspath(path)):
                yield layout.invocation_name(path), path
