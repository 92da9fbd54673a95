"""Commands and scripts that wait for a person, or never exit."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from ...flow.analysis import Analysis
from ...flow.guards import skipping_guard
from ...flow.scripts import starts_of
from ...read.code import split_commands
from ...read.code.escapes import is_consent
from ...read.code.facts import Command, Prompts, Stalls
from ...read.code.syntax import Call
from ...read.facts import Fact
from ..code import once_each, remarks_on
from ..registry import Hit, rule

_NEEDS = {
    "terminal": "needs a terminal",
    "editor": "opens an editor",
    "browser": "needs a person to use a browser",
    "answer": "needs a typed answer",
}
_FOR_A_PERSON = r"(?i)\b(?:ask|tell|help|have|instruct) the user (?:to |[^.`]*:\s*$)[^.`]*`?$"
_ONLY_NAMED = r"(?:\(|\band )`$"


@rule("interactive/command")
def needs_a_person(analysis: Analysis) -> Iterator[Hit]:
    return once_each(_unless_skipped(analysis, _stalls(analysis, lambda need: need in _NEEDS)))


@rule("interactive/command-stdin")
def reads_open_input(analysis: Analysis) -> Iterator[Hit]:
    return once_each(_unless_skipped(analysis, _stalls(analysis, lambda need: need == "stdin")))


@rule("interactive/command-server")
def never_exits(analysis: Analysis) -> Iterator[Hit]:
    return once_each(
        _unless_skipped(analysis, _stalls(analysis, lambda need: need == "never-exits"))
    )


@rule("interactive/command-prompt")
def prompts(analysis: Analysis) -> Iterator[Hit]:
    return _unless_skipped(analysis, _prompts(analysis))


def _unless_skipped(analysis: Analysis, hits: Iterator[Hit]) -> Iterator[Hit]:
    """Those that an unattended run gets to, or that it passes by only with a flag."""
    for hit in hits:
        guard = skipping_guard(analysis, hit.where) if isinstance(hit.where, Fact) else None
        if guard is None:
            yield hit
        elif guard.flag:
            yield replace(hit, unless_flags=(guard.flag,))


def _prompts(analysis: Analysis) -> Iterator[Hit]:
    runs = _Runs(analysis)
    for prompt in analysis.facts(Prompts):
        if runs.reach(prompt):
            flags = sorted(filter(is_consent, prompt.skipped_by), key=lambda f: (f[0], -len(f)))
            way = flags[0] if flags and flags[0][0] == "-" else f"{''.join(flags[:1])}=1"
            yield Hit(
                prompt,
                prompt.name,
                {"flag": way},
                doubtful=not prompt.snippet.step,
                fix="fix-flag" if flags else "fix",
            )


def _stalls(analysis: Analysis, wanted: Callable[[str], bool]) -> Iterator[Hit]:
    runs = _Runs(analysis)
    for stall in analysis.facts(Stalls):
        entry = stall.entry
        if wanted(entry.needs) and runs.reach(stall):
            fields = {"needs": _NEEDS.get(entry.needs, ""), "instead": entry.instead}
            doubtful = entry.doubtful or _is_doubtful(analysis, stall)
            # A runner may be logged in already, or need no password for `sudo`.
            always = False if _is_login(stall) or stall.name == "sudo" else None
            yield Hit(stall, stall.name, fields, doubtful=doubtful, always=always)


def _is_login(stall: Stalls) -> bool:
    return stall.name.endswith(("login", "signin", "refresh"))


def _is_doubtful(analysis: Analysis, stall: Stalls) -> bool:
    snippet, entry = stall.snippet, stall.entry
    if snippet.origin == "script":
        return stall.name == "sudo" and "sudo -n" in snippet.text
    introduction = stall.block.parent.text[-200:] if stall.block.parent else ""
    if stall.block.quoted or any(
        re.search(_FOR_A_PERSON, t) for t in (snippet.lead_in, introduction)
    ):
        return True  # words for somebody else to act on
    told_to_run = bool(
        re.search(r"(?i)\b(?:run|execute|start|launch)\b[^`.]{0,40}`$", snippet.lead_in)
    )
    if _is_login(stall):
        if remarks_on(analysis, "unattended-login"):
            return True
        if snippet.origin == "inline" and re.search(_ONLY_NAMED, snippet.lead_in):
            return not told_to_run
        is_setup_step = snippet.origin == "fence" and "prerequisites" in stall.block.topics
        is_run = snippet.step or analysis.document.is_surely_a_procedure
        return not (is_run or told_to_run or is_setup_step)
    # A note on installing a tool is passed over where the tool is there.
    installs = "nstall" in stall.block.section.title
    if stall.name == "sudo" and (installs or "prerequisites" in stall.block.topics):
        return True
    if entry.needs == "never-exits" and (installs or remarks_on(analysis, "background")):
        return True
    if snippet.sentence is None or not snippet.step:
        return not snippet.step
    if entry.needs == "never-exits" and (
        stall.block.kind == "row" or " or " in snippet.sentence.text
    ):
        return True  # one of several ways to start it
    # In a sentence, "open it with `gh pr create`" leaves the arguments to the agent.
    is_shorthand = entry.needs == "never-exits" or stall.name.startswith("gh ")
    is_a_name = snippet.text == "git commit" or (
        entry.needs == "stdin" and snippet.text.count(" ") < 2
    )
    return (is_shorthand or is_a_name) and not told_to_run


class _Runs:
    """The ways in which the skill runs each of its scripts."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._calls = {command.at: command.call for command in analysis.facts(Command)}

    def reach(self, fact: Prompts | Stalls) -> bool:
        """Whether any of them gets as far as this wait."""
        if fact.snippet.origin != "script":
            return True
        uses = starts_of(self._analysis, fact.at.source.path)
        calls = [self._calls[use.at] for use in uses if use.at in self._calls]
        # A script that a sentence names is given the flags that the sentence names.
        named = (use for use in uses if use.at not in self._calls and use.arguments)
        calls += [split_commands(" ".join(("script", *use.arguments)))[0] for use in named]
        return not calls or any(_meets(call, fact) for call in calls)


def _meets(call: Call, fact: Prompts | Stalls) -> bool:
    subcommands = fact.subcommands if isinstance(fact, Prompts) else {}
    gets_there = [subcommands[word] for word in call.arguments if word in subcommands]
    if call.has_flag("--help") or (gets_there and not any(gets_there)):
        return False
    if call.has_input and isinstance(fact, Prompts) and "getpass" not in fact.name:
        return any(redirect.target == "/dev/null" for redirect in call.place.redirects)
    passed = {way for way in fact.skipped_by if call.has_flag(way) or way in call.assignments}
    if not fact.skipped_by or any(map(is_consent, fact.skipped_by)):
        return not any(map(is_consent, passed))
    # Any other flag either supplies the answer, or selects the path that asks.
    condition = fact.condition or ""
    if_absent = condition.startswith("unless") != bool(re.search(r"\bnot |-z |is None", condition))
    return if_absent != bool(passed)
