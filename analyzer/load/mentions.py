"""A quick search by name for the skills that may reach a changed file. It errs towards more."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from ..errors import InputError
from . import layout
from .decode import read_source
from .ignores import Ignores, ignore_file, ignores_above, is_ignored
from .removed import skill_name


def mentioning(files: Collection[str], folders: Iterable[str]) -> set[str]:
    """The pages under the folders that name one of the files, its skill, or another such page."""
    names = {name for file in files for name in _names(file)}
    pages = {page: _names(page) for folder in folders for page in _pages(folder)} if names else {}
    wanted = names.union(*pages.values())
    readers = defaultdict(list)
    for page in pages:
        for name in wanted.intersection(_words(page)):
            readers[name].append(page)
    found = set()
    while names:
        for page in readers.pop(names.pop(), ()):
            found.add(page)
            names |= pages[page]
    return found


def owner(file: str) -> str | None:
    """The main file of the skill that a file belongs to."""
    if layout.is_command_file(file) or layout.is_skill_file(file):
        return file
    folder = os.path.dirname(file)
    above = layout.ancestors(folder, layout.repository_root(folder))
    return next(filter(None, map(layout.skill_file_in, above)), None)


def _names(file: str) -> set[str]:
    """What a page would write to reach the file."""
    folder, name = os.path.split(file.lower())
    main_file = owner(file)
    names = set(filter(None, [skill_name(main_file or file)]))
    if main_file is None and not name.endswith(".md"):
        names.add(os.path.basename(folder) + "/")  # Scripts that lie together load each other.
    return names if layout.is_skill_file(file) else names | {name}


def _pages(top: str) -> Iterator[str]:
    ignores: dict[str, Ignores] = {top: ignores_above(top, layout.boundary_of(top))}
    for folder, folders, files in os.walk(top):
        in_force = ignores.pop(folder) + ignore_file(folder, ".gitignore")
        paths = {n: os.path.join(folder, n) for n in folders if n not in layout.NEVER_SEARCHED}
        folders[:] = [name for name, path in paths.items() if not is_ignored(path + "/", in_force)]
        ignores |= {paths[name]: in_force for name in folders}
        pages = (os.path.join(folder, name) for name in files if name.lower().endswith(".md"))
        yield from (page for page in pages if not os.path.islink(page))


def _words(page: str) -> Iterator[str]:
    """A folder's name also comes with its slash."""
    try:
        text = read_source(page).text.lower()
    except InputError:
        return
    for word in set(re.findall(r"[\w.:-]+/?", text)):
        bare = word.rstrip("./:")
        yield from (word, bare, bare.rpartition(":")[2], bare.replace(":", "-"))
