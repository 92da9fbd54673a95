"""The command line that starts a skill on a host with nobody there."""

import re
import shlex
from collections.abc import Mapping, Sequence
from itertools import chain

from ..flow.analysis import Analysis
from ..flow.effects import effects_of
from ..flow.needs import commands_of
from ..judge.profiles.inputs import ARGUMENTS, ONE_OF, RunInput, inputs_of
from ..model import Host
from ..read.code.vocabulary import is_secret
from ..read.effects.commands import uses_network
from ..read.hosts import host_profiles
from ..read.prose.lexicon import content_words
from ..read.prose.quoting import says_what_is_asked
from ..read.usage import Slot
from .result import Brief, CommandLine
from .scope import Part
from .start import is_typed, start_of

_ANSWER = "<answer>"


def command_line(
    brief: Brief, parts: Sequence[Part], host: Host, values: Mapping[str, str]
) -> CommandLine:
    analysis, profile = parts[0].analysis, host_profiles()[host]
    flags = ["CI=true" if flag.text.lower() == "$ci" else flag.text for flag in brief.flags]
    environment = dict(flag.split("=", 1) for flag in flags if re.match(r"[A-Z][A-Z0-9_]*=", flag))
    # A variable's value is a secret until shown otherwise, so it never goes into the prompt.
    variables = {need.text for need in brief.variables}
    values = {
        name: value
        for name, value in values.items()
        if name not in variables and not is_secret(name)
    }
    left = dict(values)
    arguments, named = _inputs(analysis, left)
    required = [item.text for item in brief.inputs if item.required]
    named += [f"{name}: <value>" for name in required if _is_blank(name, values)]
    answers = [
        f'Answer to "{question.text}": {_pop_value(question.text, left) or _ANSWER}'
        for question in brief.questions
        if question.always and says_what_is_asked(question.text)
    ]
    named += [f"{name}: {value}" for name, value in left.items()]
    start, typed = start_of(analysis.skill, host), is_typed(analysis.skill, host)
    notes = [*start.notes, *filter(None, [profile.headless_note])]
    if typed and analysis.skill.frontmatter.is_true("disable-model-invocation"):
        notes.append("Keep its name first in the prompt: the model may not start it by itself.")
    if (named or answers) and any(item.rule == "input/raw-arguments" for item in brief.unfixable):
        named, answers = [], []
        notes.append("The prompt holds only the arguments: the skill pastes them into a command.")
    # Flags go last, where they shift no positional argument.
    words = " ".join([*arguments, *(f for f in flags if f.partition("=")[0] not in environment)])
    prompt = " ".join(filter(None, [words, "; ".join(named + answers)]))
    argv = [*profile.headless_command(start.name, prompt, typed), *start.options]
    if host == "claude-code" and not typed and re.fullmatch(r"[\w:.-]+", start.name):
        argv += [profile.allow_option, f"Skill({start.name} *)"]
    if host == "codex":
        argv = _in_sandbox(argv, brief, parts, notes)
    for permission in brief.permissions if profile.allow_option else ():
        if permission.status == "needed":
            argv += [profile.allow_option, permission.text]
    if profile.allow_option and any(p.status == "too-broad" for p in brief.permissions):
        notes.append("The rules that are too broad are left out, so those calls will be denied.")
    if profile.matches_subcommands_of and any(word.startswith("shell(") for word in argv):
        exempt = " and ".join(f"`{name}`" for name in profile.matches_subcommands_of)
        notes.append(f"Except for {exempt}, a rule allows its program with any arguments.")
    if brief.permissions and not profile.allow_option and host != "codex":
        notes.append(
            f"No rule is passed: grant the permissions above in {profile.title}'s settings."
        )
    if profile.allow_option and (unnamed := _without_command(parts)):
        notes.append(f"The skill names no command for {unnamed}, so no rule covers it.")
    blanks = [b for b in re.findall(r"<[^<>]+>", prompt) if b not in "".join(values.values())]
    return CommandLine(
        argv=argv,
        environment=environment,
        shell=" ".join([*assignments(environment), shlex.join(argv), "< /dev/null"]),
        blanks=list(dict.fromkeys(blanks)),
        notes=notes,
    )


def _without_command(parts: Sequence[Part]) -> str | None:
    changes = (change for part in parts for change in part.analysis.result_of(effects_of))
    unnamed = (c for c in changes if c.subject[0] == '"' and c.kind != "writes" and not c.commands)
    return next((change.subject for change in unnamed), None)


def assignments(environment: Mapping[str, str]) -> list[str]:
    return [f"{name}={shlex.quote(value)}" for name, value in environment.items()]


def _is_blank(name: str, values: Mapping[str, str]) -> bool:
    """Whether a name is a command's `<placeholder>` that the caller gave no value for."""
    return name.startswith("`") and _pop_value(name, dict(values)) is None


def _inputs(analysis: Analysis, left: dict[str, str]) -> tuple[list[str], list[str]]:
    """The positional arguments, and the inputs passed by name. Takes their values out of `left`."""
    arguments, named = [], []
    for item in analysis.result_of(inputs_of):
        if item.is_arguments:
            arguments = _arguments(item, analysis.overview.usage.slots, left)
        elif (value := _pop_value(item.name, left)) or item.required:
            label = "input" if item.name.startswith(ONE_OF) else item.name
            named.append(f"{label}: {value or '<value>'}")
    return arguments, named


def _arguments(item: RunInput, slots: list[Slot], values: dict[str, str]) -> list[str]:
    """The words that follow the hint: each `<a>`, and each `[b]` that has or needs a value."""
    if whole := _pop_value("arguments", values):
        return [whole]
    if item.name == ARGUMENTS:
        if len(values) == 1:
            return [values.popitem()[1]]
        return ["<arguments>"] if item.required and not values else []
    words: list[str] = []
    for slot in slots:
        if slot.is_literal:
            words.append(slot.name)
        elif value := _pop_value(slot.name, values):
            value = shlex.quote(value) if len(slots) > 1 else value
            words.append(f"{slot.option} {value}" if slot.option else value)
        elif slot.is_mandatory or (item.required and slot.may_hold_the_input and not words):
            words.append(f"<{slot.name.strip('<>')}>")
    return words


def _pop_value(label: str, values: dict[str, str]) -> str | None:
    """Pops the value with exactly this name, or else the first whose name the label holds."""
    same = (n for n in values if _letters(n) == _letters(label))
    within = (n for n in values if (own := content_words(n)) and own <= content_words(label))
    name = next(chain(same, within), None)
    return None if name is None else values.pop(name)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _in_sandbox(
    argv: list[str], brief: Brief, parts: Sequence[Part], notes: list[str]
) -> list[str]:
    """Codex's command line, with the narrowest sandbox that the run can work in."""
    calls = [command.call for part in parts for command in part.analysis.result_of(commands_of)]
    kinds = {effect.kind for effect in brief.effects}
    if "commits" in kinds:
        notes.append("The sandbox keeps `.git` read-only, so the run cannot commit or tag.")
    if any(map(uses_network, calls)) or kinds & {"pushes", "posts", "publishes"}:
        return [*argv[:-1], "-c", "sandbox_workspace_write.network_access=true", argv[-1]]
    if brief.permissions or kinds:
        return argv
    return ["read-only" if word == "workspace-write" else word for word in argv]
