"""Finds the script that a command runs, and tells its language."""

import re
from typing import NamedTuple

from ...load.source import Source
from . import javascript
from .syntax import Call

_INTERPRETERS = r"(?:ba|z|da)?sh|source|\.|python[\d.]*|node|bun|deno|tsx|ts-node|ruby|perl|pwsh"
_SCRIPT = r"[\w.\-/]+\.(?:sh|bash|zsh|py|js|mjs|cjs|ts|mts|rb|pl|ps1)"
# A variable or a fill-in that stands for the skill's or the plugin's own folder.
_OWN_FOLDER = (
    r"(?i)(?:\$\{?|\{\{?|<|\[|(?=[A-Z_]+/))[\w .\-]{0,40}?(?:skill|plugin|base_?dir|script_?dir)"
    r"[^/\n]{0,40}/|\$\(dirname [^)]{1,40}\)/"
    r"|\$?\{?(?:\w{0,20}_)?(?:DIR|HERE|BASE|SELF|FOLDER|ROOT)\}?/(?=scripts/)"
)
_OTHER_FOLDER = r"(?i)[^/]*(?:project|repo|work|target|app|git)"
_DEMAND = (
    r"(?i)(?:[\w.-]+: )?(?:(--[\w-]+)(?: <?\w+>?)? is required"
    r"|missing (?:required )?(?:option|argument|flag)?:? ?(--[\w-]+))\.?"
)
_SUBCOMMAND = r"(?i)sub_?(?:command|cmd|parser)|\b(?:command|cmd|action|mode)\b\W{0,2} (?:=|in\b)"
_SUFFIXES = {
    "py": "python",
    **dict.fromkeys(("sh", "bash", "zsh"), "shell"),
    **dict.fromkeys(javascript.NAMES, "javascript"),
}
_FIRST_LINES = {
    "python": "python|uv run",
    "shell": r"\b(?:ba|z)?sh\b",
    "javascript": r"\b(?:node|bun|deno|tsx)\b",
}


class ScriptCall(NamedTuple):
    path: str
    anchored: bool
    arguments: tuple[str, ...]


def script_call(call: Call) -> ScriptCall | None:
    """The script that a command runs by a relative path, or from the skill's own folder."""
    words = script_words(call)
    if not words or (words == call.words and "/" not in words[0] and "uv run" not in call.wrappers):
        return None
    path, anchored = without_own_folder(words[0])
    is_script = re.fullmatch(_SCRIPT, path) or re.fullmatch(r"(?:scripts|bin)/[\w.\-/]+", path)
    if not is_script or path.startswith("/"):
        return None
    return ScriptCall(path, anchored, words[1:])


def script_words(call: Call) -> tuple[str, ...]:
    """The command's words from the file that it runs on: past any interpreter and its options."""
    words = call.words
    if re.fullmatch(_INTERPRETERS, call.program):
        words = words[1:]
        while words and (words[0].startswith("-") or words[0] == "run"):
            if words[0] in ("-c", "-m", "-e", "-p", "-n", "-", "--check"):
                return ()
            words = words[1:]
    return words


def without_own_folder(path: str) -> tuple[str, bool]:
    """The path from the skill's or plugin's folder, and whether it was written from there."""
    first = path.partition("/")[0]
    is_name = first.isupper() or first[:1] in ("$", "{", "<", "[")
    is_own = "skill" in first.lower() or not re.match(_OTHER_FOLDER, first)
    if is_name and is_own and (match := re.match(_OWN_FOLDER, path)):
        return path[match.end() :], True
    return path.removeprefix("./"), False


def script_language(source: Source) -> str | None:
    """The language that its first line or its suffix gives. None for one that is not read."""
    first = source.text.partition("\n")[0]
    if first.startswith("#!"):
        return next((name for name, line in _FIRST_LINES.items() if re.search(line, first)), None)
    return _SUFFIXES.get(source.path.rpartition(".")[2].lower())


def module_paths(module: str, in_package: str) -> list[str]:
    """Where Python's `..a.b` may be: `../a/b.py`, or a file of that name in the folder `../a/b`."""
    name = module.lstrip(".")
    path = "../" * (len(module) - len(name) - 1) + name.replace(".", "/")
    return [f"{path}.py", f"{path}/{in_package}.py"] if name else []


def plain_word(word: str) -> str:
    """A word in a form that is the same for `--dry-run`, `dry_run` and `dryRun`."""
    return re.sub(r"[-_]", "", word).lower()


def names_own_folder(path: str) -> bool:
    """Whether a path surely starts at the skill or its plugin. `$ROOT` could be any folder."""
    return re.search(r"(?i)skill|plugin|base_?dir|script_?dir", path.partition("/")[0]) is not None


def demanded_flag(message: str, script: str) -> str | None:
    """The flag in "--month is required" or "missing --month", unless the script has subcommands."""
    found = re.fullmatch(_DEMAND, message.strip())
    return found[1] or found[2] if found and not re.search(_SUBCOMMAND, script) else None
