"""What holds the most skills back, in words that every format shares."""

from ..judge.causes import CommonCause
from . import wording


def cause_title(cause: CommonCause) -> str:
    finding = cause.example
    if cause.kind == "callee":
        return f"The called skill `{finding.via[-1]}`"
    if cause.kind == "shared":
        return f"The shared line `{finding.path}:{finding.line}`"
    return f"`{finding.rule}`"


def cause_reach(cause: CommonCause) -> str:
    text = f"holds back {wording.count(len(cause.holds_back), 'skill')}"
    return f"{text}, {cause.frees:,} with nothing else to fix" if cause.frees else text


def cause_example(cause: CommonCause) -> str:
    finding = cause.example
    if cause.kind == "rule":
        return f"As in {cause.holds_back[0].name}: {finding.message}"
    return finding.fix
