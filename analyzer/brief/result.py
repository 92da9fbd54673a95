"""What `asymmetry brief --format json` prints."""

from typing import Literal

from pydantic import Field

from ..model import Entry, Host, Model, Verdict
from ..read.effects.facts import EffectKind


class Item(Entry):
    via: list[str] = Field(default=[], description="The skills called on the way to it, in order.")


class Input(Entry):
    """`text` is its name, or for the skill's arguments their hint."""

    required: bool
    given: bool
    note: str = Field(default="", description="What happens without it.")


class Flag(Entry):
    skips: list[Entry] = Field(description="The questions and approvals that it turns off.")


class Question(Item):
    always: bool
    condition: str | None = None


class Need(Item):
    """`text` is the name of a variable or a program, or says what to provide."""

    required: bool = Field(description="False where only some runs use it.")
    present: bool | None = Field(
        default=None, description="With --here, whether this machine has it."
    )


class Permission(Item):
    """`text` is an allow rule in the host's syntax, or in Claude Code's if that is not known."""

    status: Literal["needed", "declared", "too-broad"] = Field(
        description="`declared`: the skill's `allowed-tools` grants it. "
        "`too-broad`: it would let anything run or be deleted, so the command line leaves it out."
    )


class Effect(Item):
    kind: EffectKind
    condition: str | None = None


class Obstacle(Item):
    rule: str
    stops: Literal["always", "sometimes"] | None = Field(
        description="None where the run goes on, and may go wrong."
    )


class Output(Model):
    structured: bool
    parseable: bool
    entries: list[Entry]


class CommandLine(Model):
    argv: list[str]
    environment: dict[str, str]
    shell: str = Field(description="Both, quoted for a POSIX shell, with standard input closed.")
    blanks: list[str] = Field(description="What is still to be filled in.")
    notes: list[str]


class Brief(Model):
    """What a caller must do before it hands a skill to an unattended agent."""

    schema_version: Literal[1] = 1
    name: str
    path: str
    host: Host | None
    verdict: Verdict
    verdict_text: str
    inputs: list[Input]
    flags: list[Flag]
    questions: list[Question]
    variables: list[Need]
    programs: list[Need]
    logins: list[Need]
    context: list[Need] = Field(description="Files, servers and knowledge to provide.")
    permissions: list[Permission]
    effects: list[Effect]
    output: Output
    unfixable: list[Obstacle] = Field(description="What only an edit to the skill can fix.")
    not_covered: list[Entry] = Field(description="Scripts and skills that were not read.")
    command: CommandLine | None = Field(description="Present where a host was named.")
    missing: list[str] | None = Field(
        default=None,
        description="With --here, the required variables and programs that are absent.",
    )
    files: list[str] = Field(description="Every file that the brief rests on.")
