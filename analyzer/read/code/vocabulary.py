"""Looks commands and variables up in the word lists of `grammars/code.toml`."""

import re

from ..wordlists import word_sets
from .syntax import Call

ERROR_WORDS = (
    r"(?i)\b(?:error|fail(?:s|ed|ure)?|fatal|could ?n[o']t|can ?not|can't|unable|invalid|abort\w*"
    r"|not (?:found|set|installed|exist)|no such|missing|required)\b|❌"
)
HARMLESS_WORDS = (
    r"(?i)\b(?:warn\w*|skip\w*|nothing to|no (?:errors?|failures?|missing)|0 (?:errors|failed)"
    r"|(?:may|might) fail|optional|retry\w*|fall\w* back|continuing|note|up.to.date)\b|⚠"
)


def listed(group: str, name: str) -> frozenset[str]:
    return word_sets("code.toml", group)[name]


def any_of(group: str, name: str) -> str:
    """A word list as the alternatives of a regular expression, the longest first."""
    words = sorted(listed(group, name), key=lambda word: (-len(word), word))
    return "|".join(map(re.escape, words))


def command_words(call: Call) -> tuple[str, ...]:
    """A command's words from the real program on: `python -m pytest -q` is `pytest -q`."""
    rest = call.arguments
    if call.program.startswith("python") and rest:
        if rest[0] == "-m" and rest[1:]:
            return rest[1:]
        if rest[0].endswith("manage.py"):
            return ("manage.py", *rest[1:])
    if call.program == "git" and rest[:1] in (("-C",), ("-c",)):
        rest = rest[2:]
    if call.program in ("npm", "pnpm", "yarn", "bun") and rest[:1] == ("create",) and rest[1:]:
        return (f"create-{rest[1].partition('@')[0]}", *rest[2:])
    return (call.program, *rest)


def listed_as(call: Call) -> list[str]:
    """The names by which a word list may know it: `gh`, `gh pr` and `gh pr view`."""
    words = command_words(call)
    return [" ".join(words[:length]) for length in (1, 2, 3)]


def is_a(call: Call, *kinds: str) -> bool:
    """Whether the command is in any of these lists."""
    names = listed_as(call)
    return any(not listed("commands", kind).isdisjoint(names) for kind in kinds)


def is_ambient(variable: str) -> bool:
    """Whether the shell, the system, the host or a CI runner sets a variable."""
    if variable in listed("variables", "ambient"):
        return True
    prefixes = ("BASH", "CLAUDE_", "XDG_", "LC_", "RUNNER_", "GITHUB_", "ZSH_")
    return variable.startswith(prefixes) and not is_secret(variable)


def is_secret(variable: str) -> bool:
    parts = variable.split("_")
    if not variable.isupper() or "_".join(parts[-2:]) in listed("variables", "public"):
        return False
    is_address = re.search(r"(?:DATABASE|DB|WEBHOOK|REDIS)_UR[LI]$|CONNECTION_STRING$", variable)
    return bool(is_address) or (parts[-1] in listed("variables", "secrets") and variable != "KEY")


def is_vendor_key(variable: str) -> bool:
    """Whether a vendor issues a key, like `TIDE_API_KEY` and unlike `JWT_SECRET` or `API_KEY`."""
    own = listed("variables", "secrets") | listed("variables", "generic")
    return variable.removeprefix("YOUR_").partition("_")[0] not in own


def is_locator(name: str) -> bool:
    """Whether a value of this name picks out something beyond the checkout."""
    return re.split(r"[\W_]", name.lower())[-1] in listed("placeholders", "locators")


def reports_error(message: str) -> bool:
    return bool(re.search(ERROR_WORDS, message)) and not re.search(HARMLESS_WORDS, message)
