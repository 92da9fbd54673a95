"""Reads `examples/*.txt`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from asymmetry.read.tagger.acts import ACTS, DETAILS

EXAMPLES = Path(__file__).parent / "examples"
_ACTS = re.compile(r" *<<([a-z?\- ]+)>>")


class Passage(NamedTuple):
    source: str
    """Its file and line."""
    text: str
    marks: list[tuple[int, list[str]]]
    """The offset at which each labelled sentence ends, with its acts."""


def passages() -> Iterator[Passage]:
    for file in sorted(EXAMPLES.glob("*.txt")):
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            if line.strip() and not line.startswith("//"):
                yield _passage(f"{file.name}:{number}", line.replace("\\n", "\n"))


def _passage(source: str, marked: str) -> Passage:
    text, marks = "", []
    for index, part in enumerate(_ACTS.split(marked)):
        if index % 2:
            marks.append((len(text), part.split()))
        else:
            text += part
    for act in (act.rstrip("?") for _, acts in marks for act in acts):
        if act not in ACTS and act not in DETAILS:
            raise ValueError(f"{source}: there is no act `{act}`")
    return Passage(source, text, marks)
