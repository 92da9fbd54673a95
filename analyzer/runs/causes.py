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
    """An entry of the table. `diagnose` fills in `name` and `line` from one error."""

    id: str
    cause: str
    layer: Layer
    failure_class: FailureClass
    rule: str
    remedy: RemedyKind
    predicted_by: Sequence[str] = ()
    patterns: Sequence[str] = ()
    group: str = ""
    routine: bool = False
    transient: bool = False
    name: str = ""
    """The program, file or variable that the error names."""
    line: str = ""
    """The line of the error that matters."""

    @property
    def known(self) -> bool:
        return self.cause != UNCLEAR

    def signature(self, purposes: Sequence[str] = ()) -> str:
        """A key that is equal for two errors of one failure. `purposes` says what was run."""
        wording = _VARIABLE.sub("#", self.line.lower())
        if not self.known and (len(self.line) < 25 or not _ERROR_WORDS.search(self.line)):
            # "Failed" says too little to join the errors of different commands.
            return f"{' '.join(purposes)} {wording}"
        return f"{self.id} {self.name if self.group == 'cause' or self.name else wording}"


@cache
def causes() -> dict[str, Cause]:
    rows = {name: dict(row) for name, row in rule_table("causes").items()}
    return {name: Cause(name, failure_class=row.pop("class"), **row) for name, row in rows.items()}


@lru_cache(maxsize=256)
def diagnose(error: str, background: frozenset[str] = frozenset()) -> Cause:
    """The error's cause. `background` holds lines that calls which succeeded print too."""
    every = [line.rstrip() for line in _TAGS.sub("", redact(error)).splitlines() if line.strip()]
    if len(every) > _LINES:
        every = every[: _LINES // 2] + every[-_LINES // 2 :]
    every = [line[:_WIDTH] for line in every]
    lines = [line for line in every if line not in background and not _NOTICE.match(line)] or every
    text = "\n".join(lines)
    for cause in causes().values():
        for pattern in cause.patterns:
            if match := re.search(pattern, text, re.M):
                name = match.groupdict().get("name") or ""
                said, rule = (t.replace("{name}", name) for t in (cause.cause, cause.rule))
                line = quote(lines[text.count("\n", 0, match.end() - 1)])
                return replace(cause, cause=said, rule=rule, name=name, line=line)
    # A Python traceback ends with its error; most other programs start with theirs.
    ordered = lines[::-1] if "Traceback (most recent call" in error else lines
    telling = next(filter(_ERROR_WORDS.search, ordered), lines[-1] if lines else "")
    return replace(causes()["unclear"], line=quote(telling))
