"""What a shell command changes, and the program and login that it needs."""

import re
from typing import cast

from ..code.facts import Command, Interface
from ..code.syntax import Call, CodeGuards
from ..code.vocabulary import is_a, listed, listed_as
from ..permissions import is_read_only
from ..wordlists import word_sets
from .facts import EffectKind, as_code, words
from .sql import sql_effect

_METHOD = r"(?i)(?:^| )(?:-X ?|--request[ =]|--method[ =])([a-z]+)"
_SENDS_DATA = {
    "curl": ("-d", "--data", "--json", "-F", "--form", "-T", "--upload-file"),
    "wget": ("--post-data", "--post-file"),
    "gh": ("-f", "-F", "--field", "--raw-field", "--input"),
}
_ONLY_TELLS = ("--help", "--version", "--dry-run")
# A slash command, an option, a figure, a label, a capitalised word, a tool or a setting.
_NO_PROGRAM = r"(?:/[\w:-]+|[-@*]\S*|[\d:.]+\w?|\S*:|[A-Z][\w-]*|mcp__\S+|\S+ =) "
_TEMPORARY = r"/tmp|/dev/|\$\{?(?i:te?mp)"


def effect_of(call: Call) -> EffectKind | None:
    """What the command changes, or None. Writes to a path are `UsesPath` facts instead."""
    if call.has_flag(*_ONLY_TELLS) or is_read_only(call):
        return None
    if (kind := _entry_for(call, "commands")) and call.arguments[1:2] != ("--abort",):
        return cast(EffectKind, kind)
    if not words("programs", "databases").isdisjoint(call.words[:8]):
        return sql_effect(";".join(call.arguments))
    return _request(call)


def login_for(call: Call) -> str | None:
    return None if call.has_flag(*_ONLY_TELLS) else _entry_for(call, "logins")


def uses_network(call: Call) -> bool:
    fetches = call.wrappers[:1] in (("npx",), ("uvx",), ("bunx",)) or is_a(call, "remote")
    return fetches or bool(login_for(call)) or effect_of(call) in ("posts", "publishes", "installs")


def program_of(call: Call) -> str | None:
    """The program that a command needs on the PATH. None if every system has it."""
    first_words = (wrapper.split()[0] for wrapper in call.wrappers)
    name = next((w for w in first_words if w in words("programs", "launchers")), call.words[0])
    is_name = re.fullmatch(r"[a-z][\w+-]*(?:\.\d+)?", name)
    return name if is_name and name not in words("programs", "everywhere") else None


def is_well_known(program: str) -> bool:
    lists = words("programs", "known"), words("programs", "everywhere"), listed("commands", "tools")
    return any(program in names for names in lists)


def is_installer(program: str) -> bool:
    return program in words("programs", "installers")


def logins_for(script: Interface) -> list[str]:
    """The logins that the libraries which a script imports need."""
    logins = word_sets("effects.toml", "library_logins")
    return [login for login, libraries in logins.items() if libraries & script.names]


def starts_with_a_program(command: Command) -> bool:
    return not re.match(_NO_PROGRAM, f"{' '.join(command.words[:2])} ")


def has_alternative(command: Command) -> bool:
    """Whether another command does its work if it fails, as in `rg x || grep x`."""
    fallback = command.call.place.fallback
    return bool(fallback) and not re.search(r"\b(?:exit|return|die|fail|true)\b", fallback)


def fallback_program(command: Command) -> str:
    return command.call.place.fallback.partition(" ")[0]


def is_unbounded(prefix: str) -> bool:
    """Whether a rule's prefix would allow any code: nothing before its `*` says what runs."""
    fixed = (
        word for word in prefix.partition("*")[0].split() if word[0] != "-" and "=" not in word
    )
    names = (re.sub(r"(?<=python)[\d.]+$", "", word.rpartition("/")[2]) for word in fixed)
    return all(name in words("programs", "unbounded") for name in names if name)


def package_name(operand: str) -> str:
    """An installer's operand without its scope, version or extras."""
    return re.split(r"[@=<>\[]", operand.rpartition("/")[2])[0]


def quoted_whole(command: Command) -> str:
    """The command as inline code, with its options: the last may be what makes it dangerous."""
    is_shell = command.snippet.language == "shell"
    text = command.at.text[:300] if is_shell else " ".join(command.words[:40])
    return as_code(text.replace("\\\n", ""), 300)


def depending_on(guards: CodeGuards) -> str | None:
    """The test that decides whether some code runs, as a condition."""
    return f"depending on {as_code(guards[0].text, 50)}" if guards else None


def is_temporary(path: str) -> bool:
    return bool(re.match(_TEMPORARY, path))


def is_kept_file(path: str) -> bool:
    """Whether a path is a file that outlasts the run, not a format (`-o json`) or `/command`."""
    return not is_temporary(path) and not re.fullmatch(r"/?[a-z-]+|\.(?!env)\w{1,3}", path)


def _entry_for(call: Call, group: str) -> str | None:
    """The name of the group's first list that holds the command."""
    names, lists = listed_as(call), word_sets("effects.toml", group)
    return next((name for name in lists if not lists[name].isdisjoint(names)), None)


def _request(call: Call) -> EffectKind | None:
    if call.program not in _SENDS_DATA or (call.program == "gh" and call.words[1:2] != ("api",)):
        return None
    line = " ".join(call.arguments)
    if method := re.search(_METHOD, line):
        verb = method[1].upper()
        return None if verb in ("GET", "HEAD") else "deletes" if verb == "DELETE" else "posts"
    if ("graphql" in line and "mutation" not in line) or call.has_flag("-G", "--get"):
        return None
    options = {re.sub(r"^--data-.*|=.*", "", word) or "--data" for word in call.arguments if word}
    return None if options.isdisjoint(_SENDS_DATA[call.program]) else "posts"
