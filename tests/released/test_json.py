"""Fields may be added. None may go, or change its type."""

import json
from pathlib import Path

import pytest

SCHEMAS = Path(__file__).parents[2] / "reports" / "schemas"
TYPES = {dict: "object", list: "array", str: "string", int: "integer", float: "number"}
TYPES |= {bool: "boolean", type(None): "null"}


def declared(schema, root=None, path="$"):
    """Each path in a JSON Schema with each of its types, and with `=value` for a fixed value."""
    root = root or schema
    if "$ref" in schema:
        schema = root["$defs"][schema["$ref"].rpartition("/")[2]]
    for choice in schema.get("anyOf", []):
        yield from declared(choice, root, path)
    if "type" in schema:
        yield path, schema["type"]
    for value in schema.get("enum", [schema["const"]] if "const" in schema else []):
        yield path, f"={value}"
    for name, field in schema.get("properties", {}).items():
        yield from declared(field, root, f"{path}.{name}")
    for key, step in (("items", "[]"), ("additionalProperties", ".*")):
        if isinstance(schema.get(key), dict):
            yield from declared(schema[key], root, path + step)


def values(value, path="$"):
    yield path, value
    if isinstance(value, dict):
        for name, field in value.items():
            yield from values(field, f"{path}.{name}")
    elif isinstance(value, list):
        for item in value:
            yield from values(item, f"{path}[]")


def types(text):
    return {word for word in text.split() if not word.startswith("=")}


def assert_as_released(document, fields):
    for path, value in values(document):
        if path in fields:
            assert TYPES[type(value)] in types(fields[path]), path
        if isinstance(value, dict):
            names = {
                field.rpartition(".")[2] for field in fields if field.rpartition(".")[0] == path
            }
            assert {name for name in names if name.isidentifier()} <= value.keys(), path


@pytest.mark.parametrize(
    "name", ["report", "report-line", "suggest", "brief", "audit", "repair", "config", "baseline"]
)
def test_the_published_schema(released, name):
    now = {}
    for path, word in declared(json.loads((SCHEMAS / f"{name}.schema.json").read_bytes())):
        now.setdefault(path, []).append(word)
    for path, before in released("fields")[name].items():
        assert set(before.split()) <= set(now.get(path, [])), path
        assert types(before) == types(" ".join(now[path])), path


@pytest.mark.parametrize(
    ("name", "command", "filled"),
    [
        ("report", "check . absent.md", "skills errors skipped"),
        ("report", "report", "skills"),
        ("suggest", "suggest", "skills"),
        ("brief", "brief skills/tidy", "files"),
        ("audit", "audit run.jsonl --skill skills/deploy --headless", "runs failures"),
        ("repair", "repair skills/deploy run.jsonl --headless", "runs"),
    ],
)
def test_json(project, released, name, command, filled):
    document = json.loads(project.run(*command.split(), "--format", "json").out)
    assert document["schema_version"] == 1 and all(document[key] for key in filled.split())
    assert_as_released(document, released("fields")[name])


@pytest.mark.parametrize("command", ["check", "report"])
def test_json_lines(project, released, command):
    lines = project.run(command, ".", "absent.md", "--format", "jsonl").out.splitlines()
    report = {"schema_version": 1, "skills": [], "errors": [], "skipped": []}
    for record in map(json.loads, lines):
        assert record["schema_version"] == 1
        key = {"skill": "skills", "error": "errors", "skipped": "skipped"}[record["type"]]
        report[key].append(record)
    assert all(report.values())
    assert_as_released(report, released("fields")["report"])


def test_sarif(project, released):
    document = json.loads(project.run("check", ".", "absent.md", "--format", "sarif").out)
    now = {(path, TYPES[type(value)]) for path, value in values(document)}
    assert document["version"] == "2.1.0"
    assert released("fields")["sarif"].items() - now == set()
