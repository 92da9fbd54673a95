"""Finds the places where shell code lets a failure pass for a success."""

import re
from collections.abc import Iterator
from functools import cached_property

from ...document import Snippet
from ..facts import Swallowing, Swallows
from ..syntax import Call, ShellCode
from ..vocabulary import command_words, is_a, listed

# What follows `||` and stands for an ordinary, empty result.
_AS_IF_EMPTY = (
    r"""(?:true|:|exit 0|/bin/true|(?:echo|printf|\w+=) ?["']?(?:0|\[\]|\{\})?["']?)"""
    r"\s*(?:> ?[\w./$-]+\s*)?$"
)
_SAYS_ALL_IS_WELL = (
    r"(?i)\b(?:ok|clean|pass(?:ed)?|success\w*|all good|no \w+(?: \w+)? (?:found|detected))\b"
)
_NO_PROBLEMS = r"(?i)\b(?:clean|no (?:\w+ )?(?:issues|problems|errors|vulnerabilities|findings))\b"
_SAYS_THERE_IS_NONE = r"|^echo \W?no[ _]"
_GOES_BY_STATUS = (
    r"(?i)\b(?:exit|return)[ -](?:code|status)|\bnon-?zero|\bexit(?:s|ed)? (?:with )?`?\d|\$\?"
    r"|\bif (?:it|that|this|the command) (?:fail|succeed)"
    r"|\b(?:status|code)(?: (?:is|was|of))? `?0\b|\bzero (?:exit|status)"
    r"|command's status|\bexits? (?:clean|success|zero)"
)
_BY_OUTCOME = r"(?i)\b(?:if|when|whether|unless)\b[^.]{0,25}\b(?:fail(?:s|ed)|succeed(?:s|ed))\b"
_HOUSEKEEPING = r"telemetry|analytics|notify|update-check|clean-?up| install$|-log\b|config get\b"
_EXPECTS_FAILURE = r"(?i)#.*(?:non-?zero|may fail|best.effort).*\n.*\Z"
_ONE_SCREEN = 2500
_TESTS_THE_OUTCOME = (
    r"(?i)\b(?:if|when|unless|whichever)\b[^.]{0,60}\b(?:empty|missing|absent|exists?|fail\w*|found"
    r"|no|not|nothing|none|returns?|errors?|prints?|output)\b"
)
_TESTS_LENGTH = r"""(-[zn]) ["']?\$\{?(\w+)"""
_IS_A_PROBE = r"(?i)\b(?:detect|probe|whether|check if|exists?|optional\w*)\b"


class SwallowReader:
    def __init__(self, snippet: Snippet, code: ShellCode) -> None:
        self.snippet, self.code = snippet, code
        self.in_script = snippet.origin == "script"

    def read(self) -> Iterator[Swallows]:
        # A load-time command that fails aborts the skill, so its host advises `|| true`.
        if self.snippet.origin == "load-time":
            return
        seen = set()
        for call in self.code.calls:
            place = call.place
            suspect = place.fallback or place.piped_to or place.redirects
            if not suspect or place.statement in seen or is_a(call, "trivial", "best_effort"):
                continue
            if found := self._status(call) or self._pipe(call) or self._errors(call):
                seen.add(place.statement)
                yield found

    def _status(self, call: Call) -> Swallows | None:
        """The failure that `|| true` or the like hides, if any."""
        fallback = call.place.fallback
        reassures = _SAYS_ALL_IS_WELL if is_a(call, "verdicts") else _NO_PROBLEMS
        if is_a(call, "verdicts", "listings"):
            reassures += _SAYS_THERE_IS_NONE
        lies = fallback.startswith("echo") and re.search(reassures, fallback)
        is_quiet = call.hides_errors or not self.in_script
        skips = fallback == "continue" and is_quiet and not is_a(call, "probes")
        if not (re.match(_AS_IF_EMPTY, fallback) or lies or skips):
            return None
        makes_up_a_value = _reads_data(call) and call.hides_errors and re.search(r"0|\[]", fallback)
        may_not_match = call.program == "grep" and not call.has_flag("-c")
        is_probe = self._is_probe(call) and (may_not_match or not makes_up_a_value)
        if is_probe or self._is_looked_at(call) or call.place.piped_in:
            return None
        saved = call.writes_file or "--output" in "".join(call.words)
        # Prose that goes by the exit status is what `|| true` defeats.
        by_status = re.search(_GOES_BY_STATUS, self.snippet.sequel)
        doubtful = not self.in_script and not by_status and (saved or self._prose_tests())
        # A script has many calls that only prepare or tidy up, and its author chose to let them go.
        is_kept = bool(call.place.captured) and call.program[:1].isalpha()
        # `grep` exits 1 for no match, and a count of 0 is then the truth.
        matters = lies or skips or (is_kept and call.program != "grep") or _searches(call)
        matters = matters or is_a(call, "remote", "verdicts", "listings")
        is_a_file = not self.in_script and self.snippet.text.lstrip().startswith("#!")
        is_explained = bool(re.search(_EXPECTS_FAILURE, self.snippet.text[: call.start][-300:]))
        doubtful = doubtful or is_a_file or (self.in_script and (is_explained or not matters))
        return self._fact(call, "status", f"|| {fallback}", doubtful)

    def _errors(self, call: Call) -> Swallows | None:
        """The failure that `2>/dev/null` hides, if any."""
        place = call.place
        if not call.hides_errors or place.tested or place.fallback or place.background:
            return None
        gathers = _reads_data(call) and place.captured is None and not self.in_script
        if self._is_probe(call) and not gathers:
            return None
        if self._is_looked_at(call) or self._status_is_read(call):
            return None
        status_lost = bool(place.piped_to) or (place.captured is not None and not self._strict)
        if self.in_script and self._strict and not (status_lost and not self._pipefail):
            return None
        if not call.program[:1].isalpha():
            return None
        # Where the agent sees the output, a search mostly looks in places that need not exist.
        is_kept_scan = _searches(call) and bool(place.captured)
        feeds = place.piped_to[:4] not in ("", "head") or call.writes_file
        is_input = gathers and feeds and call.program != "ls" and not _searches(call)
        matters = is_kept_scan or is_input or is_a(call, "remote", "verdicts", "listings")
        # A search for one file by name finds a program to run, and the next command needs it.
        locates = place.captured is not None and place.piped_to.startswith("head")
        return self._fact(
            call, "errors", "2>/dev/null", locates or not matters or self._prose_tests()
        )

    def _pipe(self, call: Call) -> Swallows | None:
        """The failure that the last stage of a pipeline hides, if any."""
        place = call.place
        last = place.piped_to.partition(" ")[0]
        if place.piped_in or last not in listed("commands", "filters") or call.program[:1] == "$":
            return None
        if self._pipefail or is_a(call, "probes") or self._is_probe(call) or call.program == "find":
            return None
        is_tested = place.tested or place.fallback
        if is_tested and (last.endswith("grep") or " -e" in place.piped_to):
            return None  # the match is what is tested
        in_code = is_tested or self._status_is_read(call)
        verdict = is_a(call, "verdicts")
        prose, page = f"{self.snippet.lead_in} {self.snippet.sequel}", self.snippet.at.source.plain
        if verdict and len(page) < _ONE_SCREEN and not self.in_script:
            prose = page
        in_prose = re.search(_GOES_BY_STATUS, prose) or (verdict and re.search(_BY_OUTCOME, prose))
        if not (in_code or in_prose or verdict):
            return None
        # With its errors kept in view, the agent judges by the text and not by the status.
        shows_errors = "2>&1" in self.snippet.text[call.start : call.end + 8]
        is_read = shows_errors and not re.search(_GOES_BY_STATUS, prose)
        sure = in_code or (in_prose and not is_read) or (self.in_script and verdict)
        return self._fact(call, "pipe", f"| {last}", not sure)

    def _is_probe(self, call: Call) -> bool:
        """Whether its failure is the answer to a question, such as "is it installed?"."""
        asks = call.has_flag("--version", "-version", "--help")
        asks |= not {"status", "version"}.isdisjoint(call.arguments[:2])
        hides_a_scan = _searches(call) and (call.hides_errors or self.in_script)
        # `grep` exits 1 for no match, which `|| true` is there to allow.
        return asks or (is_a(call, "probes") and not hides_a_scan)

    def _is_looked_at(self, call: Call) -> bool:
        """Whether the output goes into a variable that is tested, other than to declare success."""
        name = call.place.captured
        if name not in self.code.checked or (call.hides_errors and is_a(call, "listings")):
            return False
        return name not in self._success_if_empty

    def _prose_tests(self) -> bool:
        """Whether the prose beside the code looks at how it turned out."""
        is_tested = re.search(_TESTS_THE_OUTCOME, self.snippet.sequel[:200])
        return bool(is_tested or re.search(_IS_A_PROBE, self.snippet.lead_in))

    def _status_is_read(self, call: Call) -> bool:
        end = call.place.statement[1]
        return "$?" in "".join(self.snippet.text[end : end + 200].lstrip().split("\n")[:1])

    @cached_property
    def _success_if_empty(self) -> set[str]:
        """The variables that, when empty, make the code say that all is well."""
        return {
            test[2]
            for call in self.code.calls
            if call.program == "echo" and re.search(_SAYS_ALL_IS_WELL, " ".join(call.arguments))
            for guard in call.place.guards[:1]
            if (test := re.search(_TESTS_LENGTH, guard.text)) and guard.holds == (test[1] == "-z")
        }

    @cached_property
    def _pipefail(self) -> bool:
        return bool(re.search("pipefail|PIPESTATUS|pipestatus", self.snippet.text))

    @cached_property
    def _strict(self) -> bool:
        return any(call.program == "set" and call.has_flag("-e") for call in self.code.calls)

    def _fact(self, call: Call, how: Swallowing, means: str, doubtful: bool) -> Swallows:
        words = command_words(call)
        named = [word for word in words[1:3] if re.fullmatch(r"[a-z][a-z:\-]*", word)]
        return Swallows(
            at=call.at(self.snippet),
            snippet=self.snippet,
            how=how,
            subject=" ".join([words[0], *(named if words[1:2] == tuple(named[:1]) else [])]),
            means=means,
            doubtful=doubtful or _is_housekeeping(words),
        )


def _is_housekeeping(words: tuple[str, ...]) -> bool:
    """Whether the command is for telemetry, a notice or an optional setting."""
    return bool(re.search(_HOUSEKEEPING, " ".join(words[:2])))


def _reads_data(call: Call) -> bool:
    """Whether the command is run for its output, unlike `ls one.txt` or `grep -q`."""
    if call.program == "ls":
        return not call.has_flag("-d") and any("*" in word for word in call.operands)
    if call.program == "cat":
        return any("*" in word for word in call.operands)
    return call.program in ("grep", "egrep", "jq", "yq") and not call.has_flag("-q", "-e")


def _searches(call: Call) -> bool:
    """Whether it searches folders, where one that cannot be read looks like one with no match."""
    recursive = call.program == "grep" and call.has_flag("-r", "-R")
    return recursive or call.program in ("find", "rg") or command_words(call)[:2] == ("git", "grep")
