"""A quick search by name for the skills that may reach a changed file. It errs towards more."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from ..errors import InputError
from . import layout
from .decode import read_source
from .removed import skill_name
from .walk import walk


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
    if layout.is_main_file(file):
        return file
    folder = os.path.dirname(file)
    above = layout.ancestors(folder, layout.repository_root(folder))
    return next(filter(None, map(layout.skill_file_in, above)), None)


def _names(file: str) -> set[str]:
    """The names by which a page could refer to the file."""
    folder, name = os.path.split(file.lower())
    main_file = owner(file)
    names = set(filter(None, [skill_name(main_file or file)]))
    if main_file is None and not name.endswith(".md"):
        names.add(os.path.basename(folder) + "/")  # Scripts that lie together load each other.
    return names if layout.is_skill_file(file) else names | {name}


def _pages(folder: str) -> Iterator[str]:
    for found in walk(folder, lambda path: path.lower().endswith(".md")):
        if not (found.error or os.path.islink(found.real)):
            yield found.real


def _words(page: str) -> Iterator[str]:
    """The words of a page that could be names. A folder's also comes with its slash."""
    try:
        text = read_source(page).text.lower()
    except InputError:
        return
    for word in set(re.findall(r"[\w.:-]+/?", text)):
        bare = word.rstrip("./:")
        yield from (word, bare, bare.rpartition(":")[2], bare.replace(":", "-"))
