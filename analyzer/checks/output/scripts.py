"""Steps that expect something else from a script than it gives."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import PurePosixPath

from ...flow.analysis import Analysis
from ...flow.scripts import Run, script_runs
from ...read.code.facts import Command, Contradicts, PrintsBeforeJson
from ...read.code.scripts import plain_word
from ...read.document import Snippet
from ...read.prose.facts import Shapes
from ..code import once_each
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
        parsed = [run for run in runs if _is_parsed(run) or (only_json and not fact.tests)]
        for run in (parsed or runs)[:1]:
            related = [(run.command.at, "its output is read as JSON here")] if parsed else []
            yield Hit(fact, run.use.path, doubtful=not parsed, related=related)


def _is_parsed(run: Run) -> bool:
    call = run.command.call
    saved = [r.target for r in call.place.redirects if r.operator in (">", "1>")]
    is_piped = call.place.piped_to.startswith("jq") or "json" in call.place.piped_to
    return is_piped or any(target.endswith(".json") for target in saved) or call.has_flag("--json")


@rule("output/script-key")
def key_is_not_printed(analysis: Analysis) -> Iterator[Hit]:
    runs = [run for run in analysis.result_of(script_runs) if run.script.keys]
    return once_each(hit for run in runs for hit in _unprinted_keys(analysis, run))


def _unprinted_keys(analysis: Analysis, run: Run) -> Iterator[Hit]:
    keys, script = run.script.keys, run.use.path
    picked = re.match(r"""jq (?:-\w+ )*["']?\.([A-Za-z_]\w*)""", run.command.call.place.piped_to)
    if picked and picked[1] not in keys and picked[1] not in run.script.names:
        yield Hit(run.command, picked[1], {"script": script, "keys": _listed(sorted(keys))})
    named = _inline_code(analysis, run, blocks=2)
    unnamed = {plain_word(key): key for key in keys - _mentioned(analysis)}
    for snippet in named:
        name = snippet.text
        if name.isidentifier() and name not in run.script.names and not name.isupper():
            for near in get_close_matches(plain_word(name), unnamed, 1, cutoff=0.65):
                yield Hit(snippet.at, name, {"script": script, "keys": f"`{unnamed[near]}`"})


@rule("output/script-path")
def path_is_not_opened(analysis: Analysis) -> Iterator[Hit]:
    runs = [run for run in analysis.result_of(script_runs) if run.script.paths]
    return once_each(hit for run in runs for hit in _other_paths(analysis, run))


def _other_paths(analysis: Analysis, run: Run) -> Iterator[Hit]:
    """The skill names a path that is almost the script's, and never the script's own."""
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


def _inline_code(analysis: Analysis, run: Run, blocks: int) -> list[Snippet]:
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
