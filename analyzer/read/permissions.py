"""Matches shell commands against Claude Code's permission rules, and builds rules for them."""

import re
import shlex
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..load.source import Span
from ..model import Host
from .code.syntax import Call
from .hosts import HostProfile, host_profiles

_RULE = r"([A-Za-z_][\w*\-]*)(?:\(((?:[^()]|\([^()]*\))*)\))?"
_SUBCOMMAND = r"[a-z][a-z\-]*"
# How many words after the program say what it does: `gh pr view`, `git push`.
_DEPTHS = {"gh": 2, "glab": 2, "aws": 2, "az": 2, "gcloud": 2, "npm run": 2, "docker compose": 2}
_HAS_SUBCOMMANDS = (
    "git|npm|pnpm|yarn|bun|cargo|go|docker|kubectl|helm|terraform|uv|pip3?|poetry|make|dotnet|brew"
)
_RUNS_ANYTHING = r"(?:ba|z)?sh|python[\d.]*|node|ruby|perl"
_MAKES_IT_WRITE = {
    "find": ("-exec", "-execdir", "-ok", "-delete"),
    "sed": ("-i", "--in-place"),
    "sort": ("-o",),
}
# These only list, unless they are given one of these words or, with no option, a name.
_LISTS_ONLY = ("git branch", "git tag", "git remote")
_CHANGES_REFS = ("-d", "-D", "-m", "-M", "-f", "--delete", "add", "remove", "set-url", "rename")
_LITERAL = r"[\w./:=@+%~-]+"
_STAND_IN = r"path/to|\.\.\.|[Yy]our[-_]|example|\b[A-Z]+_[A-Z_]+\b(?![.=])"


class PermissionRule(NamedTuple):
    """`Tool` or `Tool(specifier)`."""

    tool: str
    specifier: str | None = None

    def __str__(self) -> str:
        return self.tool if self.specifier is None else f"{self.tool}({self.specifier})"

    def matches(self, command: str) -> bool:
        """Whether it covers one simple command, given as text."""
        if self.tool != "Bash":
            return False
        pattern = _plain(self.specifier or "*")
        if pattern.endswith(":*"):
            pattern = pattern[:-2] + " *"
        command = _plain(command)
        return _glob(pattern, command) or (pattern.endswith(" *") and _glob(pattern[:-2], command))


def parse_rules(declared: object) -> list[PermissionRule]:
    """The rules in a list, or in one string that separates them by spaces or commas."""
    text = " ".join(map(str, declared)) if isinstance(declared, list) else str(declared or "")
    return [PermissionRule(match[1], match[2]) for match in re.finditer(_RULE, text)]


def matched_text(call: Call) -> str:
    """The command as the host compares it with a rule."""
    return " ".join([*(f"{k}={v}" for k, v in _set_in_front(call).items()), *_matched_words(call)])


def _set_in_front(call: Call) -> dict[str, str]:
    """The call's variables, but for those among its words, as in `env CI=1 make`."""
    wrapping = _matched_words(call)[: -len(call.words)]
    return {k: v for k, v in call.assignments.items() if f"{k}={v}" not in wrapping}


def is_read_only(call: Call) -> bool:
    """Whether Claude Code runs a command with no allow rule at all."""
    words = _matched_words(call)
    if words[0] == "git" and words[1:2] in (("-C",), ("--no-pager",)):
        words = ("git", *words[3 if words[1] == "-C" else 2 :])
    if call.writes_file or any(w.startswith(_MAKES_IT_WRITE.get(words[0], ())) for w in words[1:]):
        return False
    if " ".join(words[:2]) in _LISTS_ONLY and words[2:]:
        lists = words[2].startswith("-") or words[2] in ("get-url", "show")
        annotates = words[1] == "tag" and words[2] in ("-a", "-s")
        return lists and not annotates and not any(word in _CHANGES_REFS for word in words)
    return any(" ".join(words[:length]) in _claude().read_only for length in (1, 2, 3))


def is_allowed(call: Call, rules: Sequence[PermissionRule]) -> bool:
    """Whether a command runs without a prompt under these allow rules."""
    text = matched_text(call)
    if needs_exact_rule(call):
        exact = (r for r in rules if r.specifier in (None, "*") or not r.specifier.endswith("*"))
        return any(rule.matches(text) for rule in exact)
    return is_read_only(call) or any(rule.matches(text) for rule in rules)


def needs_exact_rule(call: Call) -> bool:
    """Whether a command starts others in a way that no prefix rule approves."""
    program, *arguments = _matched_words(call)
    acts = program == "find" and not set(arguments).isdisjoint(_MAKES_IT_WRITE["find"])
    return acts or program in _claude().exact_rule_only


def exact_text(command: Span) -> str | None:
    """A command as written. None if a wildcard or a blank in it keeps any rule from being exact."""
    text = " ".join(command.text[:400].split())
    return None if re.search(r"[*$<(),`]|\{\w", text) or len(command.text) > 400 else text


def is_literal(word: str) -> bool:
    """Whether the agent will type the word as it stands."""
    return bool(re.fullmatch(_LITERAL, word)) and not re.search(_STAND_IN, word)


def command_prefix(call: Call) -> str:
    """The first words of a command, enough to say what it does: `gh pr view`, `bash run.sh`."""
    words = _matched_words(call)
    inner = max(len(words) - len(call.words), 0)
    depth = _DEPTHS.get(" ".join(call.words[:2])) or _DEPTHS.get(call.program, 0)
    depth = depth or int(bool(re.fullmatch(_HAS_SUBCOMMANDS, call.program)))
    end = inner + 1
    if re.fullmatch(_RUNS_ANYTHING, call.program):
        # A rule for the bare interpreter would approve any code.
        operands = (i for i in range(end, len(words)) if not words[i].startswith("-"))
        inline = call.arguments[:1] in (("-c",), ("-e",))
        end = end + 1 if inline else next(operands, end - 1) + 1
    while end < min(len(words), inner + 1 + depth) and re.fullmatch(_SUBCOMMAND, words[end]):
        end += 1
    return " ".join([*(f"{name}=*" for name in _set_in_front(call)), *words[:end]])


def allow_rule(call: Call) -> str:
    """Claude Code's narrowest useful rule for a command."""
    if needs_exact_rule(call):
        return f"Bash({shlex.join(call.written)})"
    return prefix_rule(command_prefix(call), "claude-code")


def prefix_rule(prefix: str, host: Host) -> str:
    """The host's rule for the commands that start with these words."""
    profile = host_profiles()[host]
    if profile.matches_subcommands_of is not None:
        program, *rest = [w for w in prefix.split() if not re.match(r"\w+=", w)] or [prefix]
        if program not in profile.matches_subcommands_of or (rest[:1] and rest[0][0] == "-"):
            prefix = program
        else:
            prefix = " ".join([program, *rest[: _DEPTHS.get(program, 1)]])
    return profile.allow_rule.replace("{command}", prefix)


def _claude() -> HostProfile:
    return host_profiles()["claude-code"]


def _matched_words(call: Call) -> tuple[str, ...]:
    """The command's words, without the wrappers that the host strips before it matches a rule."""
    words = call.written
    for index, wrapper in enumerate(call.wrappers):
        has_options = wrapper == "xargs" and words[1].startswith("-")
        if wrapper not in _claude().transparent_wrappers or has_options:
            return words
        inner = [*call.wrappers, call.words[0]][index + 1].split()[0]
        words = words[words.index(inner, 1) :] if inner in words[1:] else call.words
    return words


def _plain(text: str) -> str:
    """The text without the quotes and braces that do not change what a command is."""
    return " ".join(re.sub(r"\$\{(\w+)\}", r"$\1", text).replace('"', "").replace("'", "").split())


def _glob(pattern: str, text: str) -> bool:
    """Whether the pattern matches the text. Only `*` is special in it."""
    return fnmatchcase(text, re.sub(r"[?\[]", r"[\g<0>]", pattern))
