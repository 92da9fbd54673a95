"""The shape of the source tree, as docs/architecture.md describes it."""

import ast
import re
import tomllib
from pathlib import Path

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


def test_only_the_readers_take_a_sentence_apart():
    parsing = [
        file.relative_to(SOURCE).as_posix()
        for file in SOURCE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module == "read.prose.clauses"
        if file.relative_to(SOURCE).parts[0] in ("flow", "checks", "judge", "fixes", "brief")
    ]
    assert parsing == []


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
