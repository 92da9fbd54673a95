"""Finds the line of an error that matters, and its cause in `rules/causes.toml`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from ..redact import quote, redact
from ..tables import rule_table
from .result import FailureClass, Layer, RemedyKind

UNCLEAR = "root cause unclear"

_LINES, _WIDTH = 120, 400
_ERROR_WORDS = re.compile(
    r"(?i)(?:error|exception)\b|\b(?:fatal|fail\w*|panic|cannot|not found)\b|[✗✘❌]"
)
_NOTICE = re.compile(r"(?i)\W*(?:warn(?:ing)?|hint|note|notice|info|debug|npm warn)\b|Traceback")
_TAGS = re.compile(r"</?(?:tool_use_error|tool_error|error|output)>")
_VARIABLE = re.compile(r"\b(?=[a-f]*\d)[0-9a-f-]{7,}\b|(?<![A-Za-z\d])\d+(?:\.\d+)?|/tmp[\w.]{4,}")


@dataclass(frozen=True)
class Cause:
    id: str
    cause: str
    layer: Layer
    failure_class: FailureClass
    rule: str
    remedy: RemedyKind
    predicted_by: tuple[str, ...] = ()
    patterns: tuple[re.Pattern[str], ...] = ()
    group: str = ""
    routine: bool = False
    transient: bool = False
    name: str = ""
    """The program, file or variable that the error names."""

    @property
    def known(self) -> bool:
        return self.cause != UNCLEAR


@dataclass(frozen=True)
class Diagnosis:
    line: str
    cause: Cause

    def signature(self, purposes: Sequence[str] = ()) -> str:
        """Equal for two errors that are the same failure. `purposes` says what had been run."""
        if not self.cause.known and (len(self.line) < 25 or not _ERROR_WORDS.search(self.line)):
            # "Failed" says too little to join the errors of different commands.
            return f"{' '.join(purposes)} {_VARIABLE.sub('#', self.line.lower())}"
        if self.cause.group == "cause" or self.cause.name:
            return f"{self.cause.id} {self.cause.name}"
        return f"{self.cause.id} {_VARIABLE.sub('#', self.line.lower())}"


@cache
def causes() -> dict[str, Cause]:
    found = {}
    for name, entry in rule_table("causes").items():
        row = dict(entry)
        row["failure_class"] = row.pop("class")
        row["predicted_by"] = tuple(row.get("predicted_by", ()))
        row["patterns"] = tuple(re.compile(pattern, re.M) for pattern in row.get("patterns", ()))
        found[name] = Cause(id=name, **row)
    return found


@lru_cache(maxsize=256)
def diagnose(error: str, background: frozenset[str] = frozenset()) -> Diagnosis:
    """`background` holds lines that calls which succeeded print too, so they explain nothing."""
    every = [line.rstrip() for line in _TAGS.sub("", redact(error)).splitlines() if line.strip()]
    if len(every) > _LINES:
        every = every[: _LINES // 2] + every[-_LINES // 2 :]
    every = [line[:_WIDTH] for line in every]
    lines = [line for line in every if line not in background and not _NOTICE.match(line)] or every
    text = "\n".join(lines)
    for cause in causes().values():
        for pattern in cause.patterns:
            if match := pattern.search(text):
                line = lines[text.count("\n", 0, match.end() - 1)]
                return Diagnosis(quote(line), _named(cause, match.groupdict().get("name") or ""))
    # A Python traceback ends with its error; most other programs start with theirs.
    ordered = lines[::-1] if "Traceback (most recent call" in error else lines
    telling = next(filter(_ERROR_WORDS.search, ordered), lines[-1] if lines else "")
    return Diagnosis(quote(telling), causes()["unclear"])


def _named(cause: Cause, name: str) -> Cause:
    text, rule = cause.cause.replace("{name}", name), cause.rule.replace("{name}", name)
    return replace(cause, cause=text, rule=rule, name=name)
