"""The requirements that a skill declares in fields, for OpenClaw, Hermes or Codex."""

from collections.abc import Iterator, Mapping
from typing import Literal

import yaml

from ..errors import InputError
from ..load.skill import TRUE_WORDS, Skill
from ..load.source import Span
from ..model import Host
from .document import Block, Document, Role
from .facts import Checks, Fact

Kind = Literal["variable", "program", "programs", "setting", "platform", "tool", "server"]

_OPENCLAW: dict[str, Kind] = {
    "requires.env": "variable",
    "primaryEnv": "variable",
    "requires.bins": "program",
    "requires.anyBins": "programs",
    "requires.config": "setting",
    "os": "platform",
}
_FIELDS: list[tuple[Host, str, Kind]] = [
    *(
        ("openclaw", f"metadata.{name}.{field}", kind)
        for name in ("openclaw", "clawdbot")  # its former name
        for field, kind in _OPENCLAW.items()
    ),
    ("hermes", "required_environment_variables", "variable"),
    ("hermes", "prerequisites.env_vars", "variable"),
    ("hermes", "prerequisites.commands", "program"),
    ("hermes", "platforms", "platform"),
    ("hermes", "metadata.hermes.requires_tools", "tool"),
]


class Declares(Fact):
    """Names a requirement in a field that a host reads."""

    kind: Kind
    name: str
    """For `programs` and `platform`, any one of a list: "a or b"."""
    required: bool = True


def read_declared(skill: Skill, document: Document, host: Host | None) -> Iterator[Fact]:
    """The frontmatter's requirements. A variable counts as checked on its own host alone."""
    for owner, path, kind in _FIELDS:
        key = path.partition(".")[0]
        if key not in skill.frontmatter.fields:
            continue
        entries = _entries(skill.frontmatter.fields, path)
        at = skill.source.line_span(skill.frontmatter.lines[key])
        block = _block(at, document)
        names = {_field(entry, "name"): _field(entry, "optional") for entry in entries}
        if names and kind in ("programs", "platform"):
            names = {" or ".join(names): ""}
        # `primaryEnv` only says where a configured key goes.
        is_enforced = not path.endswith("primaryEnv")
        for name in filter(None, names):
            required = is_enforced and names[name].lower() not in TRUE_WORDS
            yield Declares(at=at, block=block, kind=kind, name=name, required=required)
            if kind == "variable" and required and host in (owner, None):
                yield Checks(at=at, block=block, names=frozenset([name]))


def read_codex_servers(skill: Skill, document: Document) -> Iterator[Declares]:
    """The MCP servers in `agents/openai.yaml`. A file that cannot be read declares none."""
    try:
        source = skill.surroundings.open("agents/openai.yaml", skill.source)
    except InputError:
        return
    if source and skill.surroundings.is_bundled(source):
        at = source.line_span(1)
        for entry in _entries(_parsed(source.text), "dependencies.tools"):
            if name := _field(entry, "value"):
                yield Declares(at=at, block=_block(at, document), kind="server", name=name)


def _block(at: Span, document: Document) -> Block:
    return Block("paragraph", at, at.text, document.sections[0], 0, role=Role.TRIGGER)


def _entries(value: object, path: str) -> list[object]:
    """What stands at a dotted path, as a list. `metadata` is often JSON inside a string."""
    for key in path.split("."):
        if isinstance(value, str) and value.startswith("{"):
            value = _parsed(value)
        value = value.get(key) if isinstance(value, Mapping) else None
    return value if isinstance(value, list) else [value] if value else []


def _field(entry: object, key: str) -> str:
    """A field of an entry, or "". An entry is a mapping, or only its name."""
    if isinstance(entry, Mapping):
        entry = entry.get(key)
    elif key == "optional":
        return ""
    return " ".join(entry.split()) if isinstance(entry, str) else ""


def _parsed(text: str) -> object:
    try:
        return yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
