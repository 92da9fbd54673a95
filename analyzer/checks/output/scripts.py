"""Steps that expect something else from a script than it gives."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import PurePosixPath

from ...flow.analysis import Analysis
from ...flow.scripts import ScriptRun, script_runs
from ...load.source import Span
from ...read.code.facts import Command, Contradicts, NamesKey, PrintsBeforeJson, WritesJson
from ...read.code.scripts import plain_word
from ...read.document import Snippet
from ...read.facts import Fact
from ...read.prose.facts import Shapes
from ..code import once_each
from ..registry import Hit, rule

_JQ_KEY = r"""jq (?:-\w+ )*["']?\.([A-Za-z_]\w*)"""


@rule("output/conflicting-example")
def example_breaks_format(analysis: Analysis) -> Iterator[Hit]:
    for fact in analysis.facts(Contradicts):
        yield Hit(fact, fact.problem, related=[(fact.stated, "stated here")])


@rule("output/text-before-json")
def text_before_json(analysis: Analysis) -> Iterator[Hit]:
    only_json = any(shape.form == "json" and shape.strict for shape in analysis.facts(Shapes))
    for fact in analysis.facts(PrintsBeforeJson):
        runs = [r for r in analysis.result_of(script_runs) if r.script.at.source is fact.at.source]
        parsed = [run for run in runs if _is_parsed(run) or (only_json and not fact.tests)]
        for run in (parsed or runs)[:1]:
            related = [(run.command.at, "its output is read as JSON here")] if parsed else []
            yield Hit(fact, run.use.path, doubtful=not parsed, related=related)


def _is_parsed(run: ScriptRun) -> bool:
    call = run.command.call
    is_told = re.search(r"(?i)\bpars(?:e|ing)\b[^.]{0,40}JSON", run.command.snippet.sequel[:200])
    is_piped = call.place.piped_to.startswith("jq") or "json" in call.place.piped_to
    is_saved = any(path.endswith(".json") for path in _saved_in(run))
    return bool(is_told) or is_piped or is_saved or call.has_flag("--json")


def _saved_in(run: ScriptRun) -> set[str]:
    return {r.target for r in run.command.call.place.redirects if r.operator in (">", "1>")}


@rule("output/script-key")
def key_is_not_printed(analysis: Analysis) -> Iterator[Hit]:
    runs = [run for run in analysis.result_of(script_runs) if run.script.keys]
    yield from once_each(hit for run in runs for hit in _unprinted_keys(analysis, run))
    runs = analysis.result_of(script_runs)
    yield from once_each(hit for run in runs for hit in _unread_keys(analysis, run))


def _unprinted_keys(analysis: Analysis, run: ScriptRun) -> Iterator[Hit]:
    keys, command = run.script.keys, run.command
    fields = {"script": run.use.path, "verb": "prints", "keys": _listed(sorted(keys))}
    filters = [(command, command.call.place.piped_to)]
    filters += [
        (other, " ".join(other.words))
        for other in analysis.facts(Command)
        if not _saved_in(run).isdisjoint(other.words)
    ]
    wanted: list[tuple[Fact | Span, str]] = [
        (fact, picked[1]) for fact, text in filters if (picked := re.match(_JQ_KEY, text))
    ]
    wanted += [(key, key.name) for key in analysis.facts(NamesKey) if _follows(key, command)]
    unnamed = [plain_word(key) for key in keys - _mentioned(analysis)]
    wanted += [
        (snippet.at, snippet.text)
        for snippet in _inline_code(analysis, run, blocks=2)
        if snippet.text.isidentifier() and not snippet.text.isupper()
        if get_close_matches(plain_word(snippet.text), unnamed, 1, cutoff=0.75)
    ]
    for where, name in wanted:
        is_elsewhere = not run.is_alone and plain_word(name) in run.words
        if name not in keys and name not in run.script.names and not is_elsewhere:
            yield Hit(where, name, fields)


def _follows(key: NamesKey, command: Command) -> bool:
    """Whether it is in the command's own paragraph or the next, under the same heading."""
    is_near = key.block.section is command.block.section and key.at.start > command.at.start
    return is_near and key.block.index - command.block.index <= 1


def _unread_keys(analysis: Analysis, run: ScriptRun) -> Iterator[Hit]:
    """The keys of a file written for the script that it ignores, if it reads at least half."""
    for file in analysis.facts(WritesJson) if run.is_alone else ():
        if file.path in (*run.use.arguments, *run.script.paths):
            read = [key for key in file.keys if set(re.findall(r"\w+", key)) <= run.script.names]
            fields = {"script": run.use.path, "verb": "reads", "keys": _listed(read)}
            unread = [key for key in file.keys if key not in read and key.isidentifier()]
            yield from (Hit(file, key, fields) for key in unread if len(read) >= len(unread))


@rule("output/script-path")
def path_is_not_opened(analysis: Analysis) -> Iterator[Hit]:
    runs = [run for run in analysis.result_of(script_runs) if run.script.paths]
    return once_each(hit for run in runs for hit in _other_paths(analysis, run))


def _other_paths(analysis: Analysis, run: ScriptRun) -> Iterator[Hit]:
    """The paths that the skill names which are near misses of one that the script uses."""
    own = {PurePosixPath(path) for path in run.script.paths}
    told = {PurePosixPath(word) for word in _mentioned(analysis)}
    named = [(snippet.at, snippet.text) for snippet in _inline_code(analysis, run, blocks=3)]
    named += [
        (c.at, word)
        for c in analysis.facts(Command)
        if c.snippet.origin != "script"
        for word in c.words[1:]
    ]
    for at, word in named if own - told else ():
        path = PurePosixPath(word)
        if not re.fullmatch(r"[\w./-]+\.\w+", word) or path in own or word in run.use.arguments:
            continue
        for actual in sorted(own - told):
            is_moved = path.name == actual.name and "/" in word and not path.match(str(actual))
            is_respelled = path.parent == actual.parent and path.name != actual.name
            is_respelled &= plain_word(path.stem) == plain_word(actual.stem)
            if is_moved or (
                is_respelled and path.suffix not in (".py", ".js", ".mjs", ".ts", ".sh")
            ):
                yield Hit(at, word, {"script": run.use.path, "actual": str(actual)})


def _inline_code(analysis: Analysis, run: ScriptRun, blocks: int) -> list[Snippet]:
    """What stands in the command's block, and in so many on either side of it."""
    at, index = run.command.at, run.command.block.index
    pages = (page for page in analysis.gathered.documents if page.source is at.source)
    inline = (snippet for page in pages for snippet in page.snippets if snippet.origin == "inline")
    return [snippet for snippet in inline if abs(snippet.block.index - index) <= blocks]


def _mentioned(analysis: Analysis) -> set[str]:
    return analysis.result_of(_words_in_code)


def _words_in_code(analysis: Analysis) -> set[str]:
    snippets = (snippet for page in analysis.gathered.documents for snippet in page.snippets)
    return {word for snippet in snippets for word in re.findall(r"[\w./-]+", snippet.text)}


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names[:8])
