"""The shape of the source tree, as docs/architecture.md describes it."""

import ast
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
    """A team's phrase rules are the exception."""
    parsing = [
        file.relative_to(SOURCE).as_posix()
        for file in SOURCE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module == "read.prose.clauses"
        if file.relative_to(SOURCE).parts[0] in ("flow", "checks", "judge", "fixes", "brief")
    ]
    assert parsing == ["checks/team.py"]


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
