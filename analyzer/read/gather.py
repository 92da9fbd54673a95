"""Collects a skill's facts in the order of the run, following the files that its steps use."""

from dataclasses import dataclass, field
from functools import cached_property, partial

from ..errors import InputError
from ..load import limits
from ..load.answers import Stored
from ..load.frontmatter import read_frontmatter
from ..load.settings import Settings
from ..load.skill import Frontmatter, Skill
from ..load.source import Source, Span
from ..model import Entry
from .answers import answered_sentences, apply_answer
from .code import read_code, read_mentions, read_named_scripts
from .code.facts import Imports, Interface
from .code.scripts import script_language
from .declared import read_declared
from .document import Document, Snippet
from .facts import Fact, UsesFile
from .links import read_links, read_routes, read_step_files
from .markdown import read_document
from .named_skills import read_named_skills
from .overview import Overview
from .prose import field_document, read_compatibility, read_description, read_prose
from .prose.arguments import read_hint, read_named_arguments, read_usage
from .prose.unattended_lines import tag_document
from .remote import read_remote
from .snippets import find_snippets


@dataclass
class Gathered:
    skill: Skill
    settings: Settings
    documents: list[Document] = field(default_factory=list)
    """The skill's own file first."""
    facts: list[Fact] = field(default_factory=list)
    unread: set[Fact] = field(default_factory=set)
    loaders: dict[str, list[UsesFile]] = field(default_factory=dict)
    """For each followed file's path, the facts that load or run it."""
    sources: dict[str, Source] = field(default_factory=dict)
    notes: dict[str, Entry] = field(default_factory=dict)
    modules: dict[str, set[str]] = field(default_factory=dict)
    """For each file that has only been imported so far, the names read from it."""
    answers: set[tuple[str, Stored]] = field(default_factory=set)
    """The stored answers that were used, each with its file's path."""

    @cached_property
    def overview(self) -> Overview:
        return Overview(self.skill, self.documents, self.sources)

    def note(self, fact: Fact, text: str) -> None:
        """Records that what a fact uses was not read, and why."""
        self.unread.add(fact)
        self.notes.setdefault(text, Entry(text=text, path=fact.at.source.path, line=fact.at.line))


def gather(skill: Skill, settings: Settings) -> Gathered:
    found = Gathered(skill, settings, sources={skill.source.path: skill.source})
    document = read_document(skill.source, skill.frontmatter.body_line)
    fields = {
        field_document(value, document): read
        for key, read in (("description", read_description), ("compatibility", read_compatibility))
        if (value := _field_value(skill, key))
    }
    tag_document(document, *fields)
    main = _read_markdown(document, skill.frontmatter, found)
    found.facts += (fact for each, read in fields.items() for fact in read(each))
    found.facts += read_named_arguments(found.overview.usage.names, document)
    found.facts += read_usage(skill.frontmatter.text("name"), document)
    if hint := _field_value(skill, "argument-hint"):
        found.facts += read_hint(hint.text, hint, document)
    found.facts += read_declared(skill, document, settings.host)
    pending = main[::-1]
    while pending:
        found.facts.append(fact := pending.pop())
        if isinstance(fact, UsesFile):
            pending += reversed(_follow(fact, found))
    return found


def _field_value(skill: Skill, key: str) -> Span | None:
    """Where a frontmatter field's value stands, without its quotes."""
    lines, source = skill.frontmatter.lines, skill.source
    if key not in lines:
        return None
    first = lines[key]
    later = (line for line in lines.values() if line > first)
    following = min(later, default=skill.frontmatter.body_line - 1)
    line = source.line_span(first)
    start = line.start + line.text.find(":") + 1
    end = source.line_span(max(following - 1, first)).end
    start += len(text := source.plain[start:end]) - len(text.lstrip(" \"'>|-\n"))
    return Span(source, start, max(start, end - source.plain.endswith(('"', "'"), start, end)))


def _read_markdown(document: Document, frontmatter: Frontmatter, found: Gathered) -> list[Fact]:
    """The facts of a tagged document."""
    source, skill, settings = document.source, found.skill, found.settings
    for sentence, answer in answered_sentences(document, settings.answers.about(source.path)):
        apply_answer(sentence, answer.answer)
        found.answers.add((source.path, answer))
    document.snippets = find_snippets(document)
    found.documents.append(document)
    facts = read_prose(document) + read_mentions(document)
    facts += read_links(document)
    facts += read_routes(document)
    facts += read_step_files(document, frontmatter)
    for remote in read_remote(document):
        found.note(remote, f"the instructions at `{remote.address}` were not analysed")
        facts.append(remote)
    for snippet in document.snippets:
        if snippet.runs:
            facts += read_code(snippet, settings)
    is_bundled = partial(_is_bundled, skill=skill, origin=source)
    facts += list(read_named_scripts(document, facts, is_bundled))
    facts += list(read_named_skills(document, facts, skill.surroundings.has_skill))
    return sorted(facts, key=lambda fact: fact.at.start)


def _is_bundled(path: str, skill: Skill, origin: Source) -> bool:
    try:
        source = skill.surroundings.open(path, origin)
    except InputError:
        return False
    return source is not None and skill.surroundings.is_bundled(source)


def _follow(use: UsesFile, found: Gathered) -> list[Fact]:
    """The facts of the file that a step loads or runs, unless they were found before."""
    skill = found.skill
    try:
        source = skill.surroundings.open(use.path, use.at.source)
    except InputError as error:
        found.note(use, f"`{use.path}` was not analysed: it {error.message}")
        return []
    is_guessed = isinstance(use, Imports) and use.path not in use.at.text
    if source is None and is_guessed:
        return []
    if source is None and ".." in use.path and skill.surroundings.exists(use.path, use.at.source):
        found.note(use, f"`{use.path}` was not analysed: it is outside the repository or folder")
    if source is None or source.path == skill.source.path:
        return []
    if source.path in found.sources:
        found.loaders.get(source.path, []).append(use)
        return _read_script(use, source, found) if source.path in found.modules else []
    # A project's README or plan is material to work on. Only a skill's own pages instruct.
    if not use.runs and not _instructs(use, source, skill):
        return []
    if len(found.sources) > limits.MAX_BUNDLED_FILES:
        limit = limits.MAX_BUNDLED_FILES
        raise InputError(skill.source.path, f"uses more than the limit of {limit} bundled files")
    found.sources[source.path] = source
    if use.runs and script_language(source) is None:
        found.note(use, f"`{use.path}` was not analysed: its language is not read")
        return []
    found.loaders[source.path] = [use]
    if use.runs:
        return _read_script(use, source, found)
    frontmatter = read_frontmatter(source)
    document = read_document(source, frontmatter.body_line)
    tag_document(document)
    return _read_markdown(document, frontmatter, found)


def _read_script(use: UsesFile, source: Source, found: Gathered) -> list[Fact]:
    """The facts not found before. A module is read again for each importer that uses more of it."""
    names = use.names if isinstance(use, Imports) else None
    known = found.modules.pop(source.path, None)
    if names is not None:
        found.modules[source.path] = {*names, *(known or ())}
        if known == found.modules[source.path]:
            return []
    whole, language = Span(source, 0, len(source.text)), script_language(source) or ""
    script = Snippet(whole, source.text, language, "script", use.block, True, imported=names)
    seen = {(type(f), f.at) for f in found.facts if known is not None and f.at.source is source}
    facts = read_code(script, found.settings)
    return [f for f in facts if isinstance(f, Imports | Interface) or (type(f), f.at) not in seen]


def _instructs(use: UsesFile, source: Source, skill: Skill) -> bool:
    folders = use.path.split("/")[:-1]
    if {"assets", "templates", "examples"}.intersection(folders):
        return False
    shared = use.anchored or not {"..", "references", "shared", "_shared"}.isdisjoint(folders)
    return shared or skill.surroundings.is_bundled(source)
