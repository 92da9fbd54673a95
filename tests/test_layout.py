"""The shape of the source tree, as docs/architecture.md describes it."""

import ast
import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "analyzer"
# Each may import only those before it.
ORDER = [
    *("errors", "version", "model", "tables", "redact"),
    *("load", "read", "flow", "checks", "judge", "fixes", "brief", "render"),
    *("pipeline", "batch", "plan", "history", "review", "api", "runs", "schemas", "cli"),
    *("__init__", "__main__"),
]
# All that a test may import or patch, besides the package itself.
ENTRY_POINTS = {
    "cli",  # the command
    "schemas",  # `python -m asymmetry.schemas`
    "model",  # the public types
    "batch",  # where a test puts a fault, or a report of its own, in the place of the analysis
    "tables",  # the tables in `rules/`
    *("load.targets", "load.settings"),
    *("read.gather", "read.markdown", "read.markdown.parser", "read.code", "read.prose.clauses"),
    *("read.tagger.acts", "read.tagger.network"),
    "fixes.patch",
    "runs.audit",
}


def stages_imported(file):
    package = file.relative_to(SOURCE).parts[:-1]
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level > len(package):
            modules = [node.module] if node.module else [alias.name for alias in node.names]
            yield from (module.partition(".")[0] for module in modules)


def test_imports_point_back_along_the_pipeline():
    imports = [
        (file.relative_to(SOURCE), stage)
        for file in SOURCE.rglob("*.py")
        for stage in stages_imported(file)
    ]
    forward = [
        f"{file} imports {stage}"
        for file, stage in imports
        if ORDER.index(stage) > ORDER.index(file.parts[0].removesuffix(".py"))
    ]
    assert imports
    assert forward == []


def test_every_subpackage_is_shipped():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    on_disk = {
        ".".join(("asymmetry", *file.relative_to(SOURCE).parts[:-1]))
        for file in SOURCE.rglob("*.py")
    }
    data = {"asymmetry.grammars", "asymmetry.reports", "asymmetry.rules"}
    assert set(project["tool"]["setuptools"]["packages"]) == on_disk | data


DECIDING = ("flow", "checks", "judge", "brief")
SOURCE_TEXT = {"text", "plain", "bolded", "lead_in", "sequel", "lines", "line_starts", "raw"}
QUOTATIONS = {"subject", "condition", "title", "hint", "written", "fallback", "piped_to"}
READING_TOOLS = {"re", "says", "parse", "split_commands", "listed", "words", "word_lists"}
# These match patterns in our own templates and permission rules, in paths and in command lines.
WITH_PATTERNS = {
    "checks/catalog.py",
    "judge/copies.py",
    "brief/command.py",
    "brief/footprint.py",
    "brief/permissions.py",
}
# An entry of a report has a `text` too, and these hold entries in plain variables.
WITH_ENTRIES = ("judge/comparison.py", "brief/")


def readings(code, file=""):
    """The places where code takes source text, searches a quotation, or imports a way to."""
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Attribute(ast.Attribute(attr="frontmatter") | ast.Name("frontmatter")):
                pass  # a field's value, or its line number
            case ast.Attribute(ast.Name(), "text") if file.startswith(WITH_ENTRIES):
                pass
            case ast.Attribute(ast.Attribute(ast.Name("self"), "subject")):
                pass  # that of a baseline's entry
            case ast.Attribute(attr=name) if name in SOURCE_TEXT:
                yield node
            case ast.Attribute(ast.Attribute(attr=name), method) if name in QUOTATIONS:
                if method.endswith(("with", "find", "split", "partition", "count", "index")):
                    yield node
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[ast.Attribute(attr=name)]):
                if name in QUOTATIONS:
                    yield node
            case ast.alias(name) if name in READING_TOOLS:
                if not (name == "re" and file in WITH_PATTERNS):
                    yield node
            case ast.ImportFrom("re"):
                yield node


def test_only_the_readers_see_source_text():
    files = [file for stage in DECIDING for file in (SOURCE / stage).rglob("*.py")]
    found = [
        f"{name}:{node.lineno}: {ast.unparse(node)}"
        for file in files
        for name in [file.relative_to(SOURCE).as_posix()]
        for node in readings(file.read_text(encoding="utf-8"), name)
    ]
    assert files
    assert found == []


def test_the_fixes_use_no_grammar_or_word_list():
    """They keep the source, and patterns, to find the place for an edit."""
    imported = {
        node.name
        for file in (SOURCE / "fixes").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.alias)
    }
    assert imported & READING_TOOLS == {"re", "words"}  # `words` is their own wording


@pytest.mark.parametrize(
    "code",
    [
        "import re",
        "from re import search",
        "from ..read.prose.lexicon import says",
        "len(fact.at.text)",
        "'ask' in sentence.plain",
        "snippet.lead_in.lower()",
        "'nstall' in block.section.title",
        "case.condition.startswith('else')",
    ],
)
def test_a_reading_of_source_text_is_noticed(code):
    assert list(readings(code))


def test_the_code_readers_do_not_import_the_prose_readers():
    """Prose imports code. A cycle would break whichever command happened to load code first."""
    modules = [
        node.module or ""
        for file in (SOURCE / "read" / "code").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom)
    ]
    assert modules
    assert [module for module in modules if module.startswith("prose")] == []


def modules_named(text):
    """In imports, and also in strings, which may hold a program or the target of a patch."""
    names = re.findall(r"\basymmetry\.([\w.]+)", text)
    for package, imported in re.findall(r"from asymmetry([\w.]*) import (\([^)]*|.*)", text):
        names += [f"{package}.{name}".lstrip(".") for name in re.findall(r"\w+", imported)]
    for name in names:
        path = Path(*name.split("."))
        for module in [path, *path.parents[:-1]]:
            if any((SOURCE / f"{module}{end}").is_file() for end in (".py", "/__init__.py")):
                yield ".".join(module.parts)
                break


def test_tests_go_through_the_entry_points():
    texts = (file.read_text(encoding="utf-8") for file in (ROOT / "tests").rglob("*.py"))
    assert {module for text in texts for module in modules_named(text)} == ENTRY_POINTS
