"""Steps that expect something else from a script than it gives."""

from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import PurePosixPath

from ...flow.analysis import Analysis
from ...flow.scripts import ScriptRun, script_runs
from ...load.source import Span
from ...read.code.facts import (
    Command,
    Contradicts,
    InlineName,
    NamesKey,
    PrintsBeforeJson,
    WritesJson,
)
from ...read.code.scripts import plain_word
from ...read.facts import Fact
from ...read.prose.facts import Shapes
from ..hits import once_each
from ..registry import Hit, rule


@rule("output/conflicting-example")
def example_breaks_format(analysis: Analysis) -> Iterator[Hit]:
    for fact in analysis.facts(Contradicts):
        yield Hit(fact, fact.problem, related=[(fact.stated, "stated here")])


@rule("output/text-before-json")
def text_before_json(analysis: Analysis) -> Iterator[Hit]:
    only_json = any(shape.form == "json" and shape.strict for shape in analysis.facts(Shapes))
    for fact in analysis.facts(PrintsBeforeJson):
        runs = [r for r in analysis.result_of(script_runs) if r.script.at.source is fact.at.source]
        parsed = [
            run for run in runs if run.command.is_read_as_json or (only_json and not fact.tests)
        ]
        for run in (parsed or runs)[:1]:
            related = [(run.command.at, "its output is read as JSON here")] if parsed else []
            yield Hit(fact, run.use.path, doubtful=not parsed, related=related)


@rule("output/script-key")
def key_is_not_printed(analysis: Analysis) -> Iterator[Hit]:
    runs = [run for run in analysis.result_of(script_runs) if run.script.keys]
    yield from once_each(hit for run in runs for hit in _unprinted_keys(analysis, run))
    runs = analysis.result_of(script_runs)
    yield from once_each(hit for run in runs for hit in _unread_keys(analysis, run))


def _unprinted_keys(analysis: Analysis, run: ScriptRun) -> Iterator[Hit]:
    keys, command = run.script.keys, run.command
    fields = {"script": run.use.path, "verb": "prints", "keys": _listed(sorted(keys))}
    readers = (c for c in analysis.facts(Command) if not command.saved_in.isdisjoint(c.words))
    picks = ((c, c.key_picked(from_its_output=c is command)) for c in (command, *readers))
    wanted: list[tuple[Fact | Span, str]] = [(picker, key) for picker, key in picks if key]
    wanted += [(key, key.name) for key in analysis.facts(NamesKey) if _follows(key, command)]
    unnamed = [plain_word(key) for key in keys - analysis.overview.words_in_code]
    wanted += [
        (code.at, code.name)
        for code in _inline_code(analysis, run, blocks=2)
        if code.may_be_a_key and get_close_matches(plain_word(code.name), unnamed, 1, cutoff=0.75)
    ]
    for where, name in wanted:
        is_elsewhere = not run.is_alone and plain_word(name) in run.words
        if name not in keys and name not in run.script.names and not is_elsewhere:
            yield Hit(where, name, fields)


def _follows(key: NamesKey, command: Command) -> bool:
    """Whether a key is named after the command, in its paragraph or the next of its section."""
    is_near = key.block.section is command.block.section and key.at.start > command.at.start
    return is_near and key.block.index - command.block.index <= 1


def _unread_keys(analysis: Analysis, run: ScriptRun) -> Iterator[Hit]:
    """The keys of a file written for the script that it ignores, if it reads at least half."""
    for file in analysis.facts(WritesJson) if run.is_alone else ():
        if file.path in (*run.use.arguments, *run.script.paths):
            read = [key for key in file.keys if run.script.names_all_of(key)]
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
    told = {PurePosixPath(word) for word in analysis.overview.words_in_code}
    named = [(c.at, c.name) for c in _inline_code(analysis, run, blocks=3) if c.is_a_file]
    named += [
        (c.at, word)
        for c in analysis.facts(Command)
        if c.snippet.origin != "script"
        for word in c.file_names
    ]
    for at, word in named if own - told else ():
        path = PurePosixPath(word)
        if path in own or word in run.use.arguments:
            continue
        for actual in sorted(own - told):
            is_moved = path.name == actual.name and "/" in word and not path.match(str(actual))
            is_respelled = path.parent == actual.parent and path.name != actual.name
            is_respelled &= plain_word(path.stem) == plain_word(actual.stem)
            if is_moved or (
                is_respelled and path.suffix not in (".py", ".js", ".mjs", ".ts", ".sh")
            ):
                yield Hit(at, word, {"script": run.use.path, "actual": str(actual)})


def _inline_code(analysis: Analysis, run: ScriptRun, blocks: int) -> list[InlineName]:
    """The inline code in the command's block, and in `blocks` blocks on either side of it."""
    own = (
        code for code in analysis.overview.inline_names if code.at.source is run.command.at.source
    )
    return [code for code in own if abs(code.block.index - run.command.block.index) <= blocks]


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names[:8])
